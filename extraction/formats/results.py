"""Fills as they are exported, and their layouts as a table and as JSON Lines."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import orjson

from extraction.formats.offsets import OffsetMap, to_raw
from extraction.records import Span

CONFIRMED, ACCEPTED = "confirmed", "accepted"


class Evidence(NamedTuple):
    """One response behind a fill."""

    document_id: str
    value_span: Span
    entity_span: Span
    evidence_span: Span
    sentence: str = ""
    pipeline: str = ""
    confidence: float = 0.0
    title: str = ""
    url: str = ""
    date: datetime.date | None = None
    rejected: bool = False

    def in_raw(self, offsets: OffsetMap) -> "Evidence":
        """Count the spans in the raw document, as TAC does, and not in the stored text."""
        names = ("value_span", "entity_span", "evidence_span")
        return self._replace(**{name: to_raw(offsets, getattr(self, name)) for name in names})  # type: ignore[arg-type]


class Result(NamedTuple):
    id: int
    query_id: str
    name: str
    type: str
    slot: str
    value: str
    confidence: float
    evidence: Sequence[Evidence] = ()  # The best first. A fill added by hand may have none.
    status: str = "chosen"  # From voting.
    verdict: str = ""
    basis: str = ""  # CONFIRMED by a reviewer, ACCEPTED unseen by the stopping rule, or neither.
    redundant: bool = False


_FILL_COLUMNS = ("query_id", "name", "type", "slot", "value", "confidence", "status", "verdict", "basis", "redundant")
_EVIDENCE_COLUMNS = ("document_id", "value_start", "value_end", "evidence", "pipeline", "title", "date", "url")
TABLE_HEADER = _FILL_COLUMNS + _EVIDENCE_COLUMNS

Cell = str | int | float | bool | None


def _fill_cells(result: Result) -> tuple[Cell, ...]:
    return (
        result.query_id,
        result.name,
        result.type,
        result.slot,
        result.value,
        round(result.confidence, 4),
        result.status,
        result.verdict,
        result.basis,
        result.redundant,
    )


def table_rows(results: Iterable[Result]) -> Iterator[Sequence[Cell]]:
    """Yield one row under TABLE_HEADER for each fill, with its best evidence."""
    for result in results:
        if not result.evidence:
            yield (*_fill_cells(result), *[None] * len(_EVIDENCE_COLUMNS))
            continue
        best = result.evidence[0]
        start, end = _offsets(best.value_span) or (None, None)
        date = best.date.isoformat() if best.date else None
        yield (
            *_fill_cells(result),
            best.document_id,
            start,
            end,
            best.sentence,
            best.pipeline,
            best.title,
            date,
            best.url,
        )


def json_line(result: Result) -> bytes:
    record: dict[str, object] = dict(zip(_FILL_COLUMNS, _fill_cells(result), strict=True))
    record["evidence"] = [
        {
            "document_id": evidence.document_id,
            "text": evidence.sentence,
            "span": _offsets(evidence.evidence_span),
            "value_span": _offsets(evidence.value_span),
            "entity_span": _offsets(evidence.entity_span),
            "pipeline": evidence.pipeline,
            "confidence": round(evidence.confidence, 4),
            "rejected": evidence.rejected,
            "title": evidence.title,
            "date": evidence.date,
            "url": evidence.url,
        }
        for evidence in result.evidence
    ]
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def _offsets(span: Span) -> tuple[int, int] | None:
    return (span.start, span.end) if span.end > span.start else None
