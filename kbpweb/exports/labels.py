"""The labels as training data for another extractor: sentences with entity and value marked, right or wrong."""

from collections.abc import Iterator

import orjson
from django.db.models import QuerySet

from extraction.records import Span
from kbpweb.corpus.models import Collection
from kbpweb.queries.models import Query
from kbpweb.runs.models import IS_CORRECT, Response


def label_lines(collection: Collection, queries: QuerySet[Query]) -> Iterator[bytes]:
    """Yield one line for each judged piece of evidence, however many pipelines cited it."""
    place = ("fill_id", "document_id", "evidence_start", "evidence_end", "value_start", "entity_start")
    responses = (
        Response.objects.filter(fill__collection=collection, fill__query__in=queries)
        .exclude(fill__verdict="", fill__rejected_evidence=[])
        .order_by(*place)
        .distinct(*place)
        .values_list(
            *place,
            *("value_end", "entity_end", "evidence", "document__external_id"),
            *("fill__query__external_id", "fill__query__name", "fill__query__type"),
            *("fill__slot", "fill__value", "fill__verdict", "fill__rejected_evidence"),
            named=True,
        )
    )
    for row in responses.iterator(2000):
        is_rejected = [row.document_id, row.evidence_start, row.evidence_end] in row.fill__rejected_evidence
        if not is_rejected and row.fill__verdict not in IS_CORRECT:
            continue
        sentence = Span(row.evidence_start, row.evidence_end)
        record = {
            "text": row.evidence,
            "entity_span": _within(sentence, Span(row.entity_start, row.entity_end)),
            "value_span": _within(sentence, Span(row.value_start, row.value_end)),
            "slot": row.fill__slot,
            "correct": not is_rejected and IS_CORRECT[row.fill__verdict],
            "inherited": not is_rejected,
            "query_id": row.fill__query__external_id,
            "name": row.fill__query__name,
            "type": row.fill__query__type,
            "value": row.fill__value,
            "document_id": row.document__external_id,
            "offset": row.evidence_start,
        }
        yield orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def _within(sentence: Span, span: Span) -> tuple[int, int] | None:
    if sentence.start <= span.start < span.end <= sentence.end:
        return span.start - sentence.start, span.end - sentence.start
    return None
