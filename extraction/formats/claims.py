"""Responses made by someone else's extractor, as they stand in the file: TAC runs, JSON Lines, CSV or XLSX."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from extraction.errors import InputError
from extraction.formats import cells
from extraction.formats.files import File, read_text, suffix_of
from extraction.formats.runs import RunLine, parse_run
from extraction.formats.spreadsheets import unguard
from extraction.formats.tables import JSON_SUFFIXES, Columns, Row, find_delimiter, read_rows, text_rows
from extraction.records import Span

_COLUMNS = Columns(
    required={
        "query_id": "query name entity entity_name subject",
        "slot": cells.SLOT_HEADINGS,
        "value": cells.VALUE_HEADINGS,
        "document_id": "docid document doc",
    },
    optional={
        "quote": "evidence sentence justification",
        "confidence": "score probability",
        "value_start": "start",
        "value_end": "end",
        **dict.fromkeys(["entity_start", "entity_end", "evidence_start", "evidence_end"], ""),
    },
)


class Claim(NamedTuple):
    """A response that has not yet been checked against its document."""

    line: int
    query: str  # An id, or a name.
    slot: str
    value: str
    document_id: str
    value_span: Span | None = None
    entity_span: Span | None = None
    evidence_span: Span | None = None
    quote: str = ""
    score: float = 1.0
    raw: bool = False  # Whether the spans count in the raw document, as TAC's do.


def read_claims(name: str, file: File) -> list[Claim]:
    """Return all the responses of a file but its NILs, or raise InputError."""
    if suffix_of(name) in (*JSON_SUFFIXES, ".xlsx"):
        claims = _table_claims(read_rows(name, file, _COLUMNS))
    elif find_delimiter(text := read_text(name, file), _COLUMNS) or suffix_of(name) == ".csv":
        claims = _table_claims(text_rows(name, text, _COLUMNS))
    else:
        claims = [claim for line in parse_run(name, text) if (claim := _run_claim(name, line))]
    if not claims:
        raise InputError(name, "holds no responses, or only NILs")
    return claims


def _table_claims(rows: Iterable[Row]) -> list[Claim]:
    read = [(_claim(row), bool(row["confidence"])) for row in rows if "NIL" not in (row["value"], row["document_id"])]
    # A gap in the confidence column is no reason to rank that response first.
    usual = fmean([claim.score for claim, is_stated in read if is_stated] or [1])
    return [claim if is_stated else claim._replace(score=usual) for claim, is_stated in read]


def _claim(row: Row) -> Claim:
    slot = cells.slot_cell(row)
    return Claim(
        line=row.line or 0,
        query=cells.text_cell(row, "query_id", required=True),
        slot=slot.name,
        value=cells.value_cell(row, slot),
        document_id=cells.text_cell(row, "document_id", required=True),
        value_span=_span(row, "value"),
        entity_span=_span(row, "entity"),
        evidence_span=_span(row, "evidence"),
        quote=unguard(row["quote"]),
        score=cells.confidence_cell(row),
    )


def _span(row: Row, part: str) -> Span | None:
    start, end = f"{part}_start", f"{part}_end"
    # -1 is what `str.find` gives for a value that is not there.
    if (not row[start] and not row[end]) or row[start] == "-1":
        return None
    return Span(cells.offset_cell(row, start), cells.offset_cell(row, end))


def _run_claim(source: str, line: RunLine) -> Claim | None:
    if (cited := line.provenance) is None:
        return None
    texts = {"query_id": line.query_id, "slot": line.slot, "value": line.filler, "document_id": cited.document_id}
    return _claim(Row(source, line.line, texts))._replace(
        value_span=_joined(cited.filler),
        entity_span=_joined(cited.entity),
        evidence_span=_joined(cited.justification),
        score=line.confidence,
        raw=True,
    )


def _joined(spans: Sequence[Span]) -> Span | None:
    """Return the first span with those that run on from it, since 2014 cuts a long one into pieces."""
    if not spans:
        return None
    start, end = spans[0]
    for span in spans[1:]:
        end = span.end if span.start == end else end
    return Span(start, end)
