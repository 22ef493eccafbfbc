"""Reads the fills of an export from the database, in one statement and so from one moment."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import F, QuerySet, Value
from django.db.models.lookups import Exact

from extraction.formats.results import ACCEPTED, CONFIRMED, Evidence, Result
from extraction.records import Span
from kbpweb.runs.models import Fill, Verdict

QUERY_ORDER = "external_id"
_FILL_FIELDS = (
    *("id", "query__external_id", "query__name", "query__type", "slot", "value", "confidence"),
    *("status", "verdict", "redundant", "rejected_evidence"),
)
_RESPONSE_FIELDS = (
    *("document_id", "document__external_id", "pipeline", "confidence", "document__title", "document__url"),
    *("document__date", "value_start", "value_end", "entity_start", "entity_end", "evidence_start", "evidence_end"),
)


def results_of(
    fills: QuerySet[Fill], *, all_evidence: bool = False, for_tac: bool = False, unseen_are_accepted: bool = False
) -> Iterator[Result]:
    """Yield fills by query and slot, the chosen and most confident first. TAC gets raw offsets and no sentences."""
    response = "responses" if all_evidence else "best_response"
    rows = fills.order_by(
        f"query__{QUERY_ORDER}", "slot", Exact(F("status"), Fill.Status.CHOSEN).desc(), "-confidence", "id"
    ).values_list(
        *_FILL_FIELDS,
        *(f"{response}__{field}" for field in _RESPONSE_FIELDS),
        Value("") if for_tac else F(f"{response}__evidence"),
        F(f"{response}__document__raw_offsets") if for_tac else Value(""),
    )
    for _, group in groupby(rows.iterator(2000), itemgetter(0)):
        yield _result(list(group), unseen_are_accepted)


def _result(rows: list[Any], unseen_are_accepted: bool) -> Result:
    count = len(_FILL_FIELDS)
    id, query_id, name, type, slot, value, confidence, status, verdict, redundant, rejected = rows[0][:count]
    evidence = [_evidence(row[count:], rejected) for row in rows if row[count] is not None]
    evidence.sort(key=lambda piece: (piece.rejected, -piece.confidence, piece.document_id, piece.evidence_span))
    basis = CONFIRMED if verdict == Verdict.CORRECT else ACCEPTED if unseen_are_accepted else ""
    return Result(id, query_id, name, type, slot, value, confidence, evidence, status, verdict, basis, redundant)


def _evidence(row: Any, rejected: list[list[int]]) -> Evidence:
    document, document_id, pipeline, confidence, title, url, date, *offsets, sentence, raw_offsets = row
    value, entity, evidence = Span(*offsets[:2]), Span(*offsets[2:4]), Span(*offsets[4:])
    is_rejected = [document, *evidence] in rejected
    return Evidence(
        document_id, value, entity, evidence, sentence, pipeline, confidence, title, url, date, is_rejected, raw_offsets
    )
