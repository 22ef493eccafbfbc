"""Writes TAC slot filling runs in the layouts of 2013 and 2014. Spans must already count in the raw document."""

from collections.abc import Iterable, Iterator

from extraction.formats.files import one_line
from extraction.formats.results import CONFIRMED, Evidence, Result
from extraction.records import Query, Span
from extraction.slots import slots_of

NO_DOCUMENT = "NONE"  # For a fill added by hand without evidence. NIL would say that the slot is empty.

_NOWHERE = Span(0, 0)
_NO_EVIDENCE = Evidence(NO_DOCUMENT, _NOWHERE, _NOWHERE, _NOWHERE)
_MAX_SPAN_2014 = 150
_MAX_SPANS_2014 = 4


def tac_lines(query: Query, results: Iterable[Result], run_id: str = "kbpweb", year: int = 2013) -> Iterator[str]:
    """Yield one query's lines: NIL for an empty slot, none for an ignored one, and a single slot's first fill only."""
    columns_of = {2013: _columns_2013, 2014: _columns_2014}[year]
    by_slot: dict[str, list[Result]] = {}
    for result in results:
        by_slot.setdefault(result.slot, []).append(result)
    for slot in slots_of(query.type):
        if slot.name in query.ignore:
            continue
        head = f"{one_line(query.id)}\t{slot.name}\t{run_id}"
        if slot.name not in by_slot:
            yield f"{head}\tNIL\n"
        for result in by_slot.get(slot.name, [])[: 1 if slot.single else None]:
            best = result.evidence[0] if result.evidence else _NO_EVIDENCE
            spans = best.value_span, best.entity_span, best.evidence_span
            columns = columns_of(one_line(best.document_id), one_line(result.value), *spans)
            # TAC has no column for a verdict, so 1 is kept for confirmed fills.
            confidence = 1 if result.basis == CONFIRMED else min(result.confidence, 0.9999)
            yield "\t".join([head, *columns, f"{confidence:.4f}\n"])


def _columns_2013(document_id: str, filler: str, value: Span, entity: Span, evidence: Span) -> list[str]:
    return [document_id, filler, *map(_inclusive, (value, entity, evidence))]


def _columns_2014(document_id: str, filler: str, value: Span, entity: Span, evidence: Span) -> list[str]:
    def provenance(spans: list[Span]) -> str:
        return ",".join(f"{document_id}:{_inclusive(span)}" for span in spans)

    relation = _pieces(evidence) + ([] if entity.overlaps(evidence) else _pieces(entity))
    if len(relation) > _MAX_SPANS_2014 and (parts := [span for span in (value, entity) if span.end > span.start]):
        relation = _pieces(Span(min(span.start for span in parts), max(span.end for span in parts)))
    if len(relation) > _MAX_SPANS_2014:
        relation = sorted({*_pieces(entity)[:2], *_pieces(value)[:2]}) or relation[:_MAX_SPANS_2014]
    return [provenance(relation) or document_id, filler, provenance(_pieces(value)[:2])]


def _pieces(span: Span) -> list[Span]:
    return [Span(start, min(start + _MAX_SPAN_2014, span.end)) for start in range(*span, _MAX_SPAN_2014)]


def _inclusive(span: Span) -> str:
    return f"{span.start}-{span.end - 1}" if span.end > span.start else ""
