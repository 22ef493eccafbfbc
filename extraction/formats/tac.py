"""Writes TAC slot filling runs in the layouts of 2013 and 2014."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extraction.formats.files import one_line
from extraction.formats.offsets import OffsetMap, to_raw
from extraction.records import Query, Span
from extraction.slots import slots_of

_MAX_SPAN_2014 = 150
_MAX_SPANS_2014 = 4


class Answer(NamedTuple):
    """A fill with its best evidence. Spans count in the stored text."""

    slot: str
    value: str
    confidence: float
    document_id: str
    value_span: Span
    entity_span: Span
    evidence_span: Span
    raw_offsets: OffsetMap = ()


def tac_lines(query: Query, answers: Iterable[Answer], run_id: str = "kbpweb", year: int = 2013) -> Iterator[str]:
    """Yield one query's lines: its answers in the order given, NIL for an empty slot, none for an ignored slot."""
    columns_of = {2013: _columns_2013, 2014: _columns_2014}[year]
    by_slot: dict[str, list[Answer]] = {}
    for answer in answers:
        by_slot.setdefault(answer.slot, []).append(answer)
    for slot in slots_of(query.type):
        if slot.name in query.ignore:
            continue
        head = f"{query.id}\t{slot.name}\t{run_id}"
        if slot.name not in by_slot:
            yield f"{head}\tNIL\n"
        for answer in by_slot.get(slot.name, ()):
            yield "\t".join([head, *columns_of(answer), f"{answer.confidence:.4f}\n"])


def _columns_2013(answer: Answer) -> list[str]:
    spans = (answer.value_span, answer.entity_span, answer.evidence_span)
    return [
        answer.document_id,
        one_line(answer.value),
        *(_inclusive(to_raw(answer.raw_offsets, span)) for span in spans),
    ]


def _columns_2014(answer: Answer) -> list[str]:
    value, entity, evidence = (
        to_raw(answer.raw_offsets, span) for span in (answer.value_span, answer.entity_span, answer.evidence_span)
    )
    relation = _pieces(evidence)
    if len(relation) > _MAX_SPANS_2014:
        relation = _pieces(Span(min(value.start, entity.start), max(value.end, entity.end)))
    if len(relation) > _MAX_SPANS_2014:
        relation = sorted({*_pieces(entity)[:2], *_pieces(value)[:2]})
    cited = [
        ",".join(f"{answer.document_id}:{_inclusive(span)}" for span in spans)
        for spans in (relation, _pieces(value)[:2])
    ]
    return [cited[0], one_line(answer.value), cited[1]]


def _pieces(span: Span) -> list[Span]:
    return [Span(start, min(start + _MAX_SPAN_2014, span.end)) for start in range(*span, _MAX_SPAN_2014)]


def _inclusive(span: Span) -> str:
    return f"{span.start}-{span.end - 1}" if span.end > span.start else ""
