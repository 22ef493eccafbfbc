"""Reads the fills of an export from the database, in one statement and so from one moment."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import orjson
from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import Exact

from extraction.formats.results import ACCEPTED, CONFIRMED, Evidence, Result
from extraction.records import Span
from kbpweb.corpus.bulk import batched
from kbpweb.corpus.models import Document
from kbpweb.runs.models import Fill, Verdict

QUERY_ORDER = "external_id"
_BATCH = 2000
_FILL_FIELDS = (
    *("id", "query__external_id", "query__name", "query__type", "slot", "value", "confidence"),
    *("status", "verdict", "redundant", "rejected_evidence"),
)
_RESPONSE_FIELDS = (
    *("document_id", "document__external_id", "evidence", "pipeline", "confidence", "document__title", "document__url"),
    *("document__date", "value_start", "value_end", "entity_start", "entity_end", "evidence_start", "evidence_end"),
)


def results_of(
    fills: QuerySet[Fill], *, all_evidence: bool = False, raw_spans: bool = False, unseen_are_accepted: bool = False
) -> Iterator[Result]:
    """Yield fills by query and slot, the chosen and most confident first."""
    response = "responses" if all_evidence else "best_response"
    is_chosen = Exact(F("status"), Fill.Status.CHOSEN)
    rows = fills.order_by(f"query__{QUERY_ORDER}", "slot", is_chosen.desc(), "-confidence", "key").values_list(
        *_FILL_FIELDS, *(f"{response}__{field}" for field in _RESPONSE_FIELDS)
    )
    groups = (list(group) for _, group in groupby(rows.iterator(_BATCH), itemgetter(0)))
    for batch in batched(groups, _BATCH):
        results = [_result(group, unseen_are_accepted) for group in batch]
        if raw_spans:
            _count_in_raw(results, [group[0][len(_FILL_FIELDS)] for group in batch])
        yield from results


def _result(rows: list[Any], unseen_are_accepted: bool) -> Result:
    count = len(_FILL_FIELDS)
    id, query_id, name, type, slot, value, confidence, status, verdict, redundant, rejected = rows[0][:count]
    evidence = [_evidence(row[count:], rejected) for row in rows if row[count] is not None]
    evidence.sort(key=lambda piece: (piece.rejected, -piece.confidence, piece.document_id, piece.evidence_span))
    basis = CONFIRMED if verdict == Verdict.CORRECT else ACCEPTED if unseen_are_accepted else ""
    return Result(id, query_id, name, type, slot, value, confidence, evidence, status, verdict, basis, redundant)


def _evidence(row: Any, rejected: list[list[int]]) -> Evidence:
    document, document_id, sentence, pipeline, confidence, title, url, date, *offsets = row
    value, entity, evidence = Span(*offsets[:2]), Span(*offsets[2:4]), Span(*offsets[4:])
    is_rejected = [document, *evidence] in rejected
    return Evidence(document_id, value, entity, evidence, sentence, pipeline, confidence, title, url, date, is_rejected)


def _count_in_raw(results: list[Result], documents: list[int | None]) -> None:
    """Convert the spans of each result's one piece of evidence. A map can be large, so few are held at a time."""
    positions = defaultdict(list)
    for position, document in enumerate(documents):
        positions[document].append(position)
    mapped = Document.objects.filter(pk__in=list(filter(None, positions))).exclude(raw_offsets=[])
    for document, offsets in mapped.values_list("pk", Cast("raw_offsets", TextField())).iterator(50):
        offsets = orjson.loads(offsets)
        for at in positions[document]:
            results[at] = results[at]._replace(evidence=[results[at].evidence[0].in_raw(offsets)])
