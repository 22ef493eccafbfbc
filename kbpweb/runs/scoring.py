"""Scoring stored responses with the live model, and voting on the fills that they support.

Whatever changes a query's fills or responses first locks the query's row, so votes never work from stale rows.
"""

from collections import defaultdict, namedtuple
from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from django.db import connection, transaction
from django.db.models import F

from extraction.confidence.model import FEATURE_VERSION, ConfidenceModel
from extraction.systems import SYSTEMS, shipped_model
from extraction.voting import Ballot, Rule, vote
from kbpweb.corpus.bulk import batched, update_rows
from kbpweb.corpus.models import Collection
from kbpweb.queries.models import Query
from kbpweb.runs.models import MANUAL, Fill, ModelVersion, Response, Verdict

QUERIES_AT_ONCE = 100
_OUTCOME = {
    "value": "text",
    "status": "text",
    "confidence": "float8",
    "best_response_id": "bigint",
    "response_count": "int",
    "pipelines": "text[]",
}
_Fill = namedtuple("_Fill", ["id", *_OUTCOME, "query_id", "slot", "verdict", "by_hand", "rejected_evidence"])  # type: ignore[misc]
_Response = namedtuple(
    "_Response", "id fill_id confidence score pipeline value document_id evidence_start evidence_end value_start"
)
_VERDICTS: dict[str, bool] = {Verdict.CORRECT: True, Verdict.WRONG: False, Verdict.INEXACT: False}


def live_model(collection: Collection) -> ConfidenceModel:
    weights = _live_version(collection).values_list("weights", flat=True).first()
    return ConfidenceModel.from_dict(weights) if weights else shipped_model(collection.system)


@transaction.atomic
def make_live(collection: Collection, version: ModelVersion | None) -> None:
    """Score with this version from now on, or with the shipped model if it is None."""
    lock_queries(collection.queries.values_list("pk", flat=True))
    system = version.system if version else collection.system
    collection.model_versions.filter(system=system, is_live=True).update(is_live=False)
    if version:
        version.is_live = True
        version.save(update_fields=["is_live"])
    rescore(collection)


def rescore(collection: Collection) -> None:
    """Score every stored response again and vote. Nothing is extracted."""
    for query_ids in batched(collection.queries.order_by("pk").values_list("pk", flat=True), QUERIES_AT_ONCE):
        with transaction.atomic():
            lock_queries(query_ids)
            collection.refresh_from_db(fields=["system"])
            model = live_model(collection)
            fills = _fills(query_ids)
            responses = _rescored(fills, model)
            _vote(fills, responses, SYSTEMS[collection.system].voting, model.tau, model.eta)
    note_new_ranking(collection)


def note_new_ranking(collection: Collection) -> None:
    # After the commit, so that no transaction holds the collection's row while it waits for queries.
    transaction.on_commit(lambda: Collection.objects.filter(pk=collection.pk).update(ranking=F("ranking") + 1))


def revote(query: Query, slot: str | None = None) -> None:
    """Vote again after a verdict, on one slot of the query or on all."""
    revote_queries(query.collection_id, [query.pk], slot)


def revote_fills(collection: Collection, fills: Iterable[Fill]) -> None:
    revote_queries(collection.pk, sorted({fill.query_id for fill in fills}))


@transaction.atomic(savepoint=False)
def revote_queries(collection_id: int, query_ids: Sequence[int], slot: str | None = None) -> None:
    lock_queries(query_ids)
    # Read under the lock, since a run may just have changed the system.
    collection = Collection.objects.only("system").get(pk=collection_id)
    shipped = shipped_model(collection.system)
    thresholds = _live_version(collection).values_list("weights__tau", "weights__eta").first()
    for batch in batched(query_ids, QUERIES_AT_ONCE):
        fills = _fills(batch, slot)
        responses = list(map(_Response._make, _responses(fills, _Response._fields)))
        _vote(fills, responses, SYSTEMS[collection.system].voting, *thresholds or (shipped.tau, shipped.eta))


def lock_query(query_id: int) -> None:
    lock_queries([query_id])


def lock_queries(query_ids: Iterable[int]) -> None:
    """Hold the queries until the transaction ends. They are taken in order, so that two holders cannot deadlock."""
    _select(f"SELECT 1 FROM {Query._meta.db_table} WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE", list(query_ids))


def _live_version(collection: Collection) -> Any:
    # Weights for other features would score nonsense. The judgments remain, and can be retrained on.
    return collection.model_versions.filter(
        system=collection.system, is_live=True, weights__feature_version=FEATURE_VERSION
    )


def _fills(query_ids: Sequence[int], slot: str | None = None) -> list[Any]:
    chosen = Fill.objects.filter(query__in=query_ids, **{"slot": slot} if slot else {})
    statement, parameters = chosen.values_list(*_Fill._fields).query.sql_with_params()
    return list(map(_Fill._make, _select(statement, *parameters)))


def _responses(fills: list[Any], columns: Sequence[str]) -> list[tuple[Any, ...]]:
    keys = orjson.dumps([fill.id for fill in fills]).decode().strip("[]")
    statement = f"SELECT {', '.join(columns)} FROM {Response._meta.db_table} WHERE fill_id = ANY(%s::bigint[])"
    return _select(statement, f"{{{keys}}}")


def _rescored(fills: list[Any], model: ConfidenceModel) -> list[_Response]:
    rows = _responses(fills, [*_Response._fields, "features"])
    confidences = model.score([orjson.loads(row[-1]) for row in rows]).tolist()
    pairs = [(row, row[2] if row[4] == MANUAL else new) for row, new in zip(rows, confidences, strict=True)]
    update_rows(Response, {"confidence": "float8"}, [(row[0], new) for row, new in pairs if new != row[2]])
    return [_Response(*row[:2], new, *row[3:-1]) for row, new in pairs]


def _vote(fills: list[Any], responses: list[_Response], rule: Rule, tau: float, eta: float) -> None:
    support = defaultdict(list)
    for response in responses:
        support[response.fill_id].append(response)
    by_query = defaultdict(list)
    for fill in fills:
        by_query[fill.query_id].append(fill)
    changed = [
        outcome
        for rivals in by_query.values()
        for fill, outcome in zip(rivals, _outcomes(rivals, support, rule, tau, eta), strict=True)
        if outcome != fill[: len(outcome)]
    ]
    update_rows(Fill, _OUTCOME, changed)


def _outcomes(
    fills: list[Any], support: dict[int, list[_Response]], rule: Rule, tau: float, eta: float
) -> list[tuple[Any, ...]]:
    """Return the id and the `_OUTCOME` columns of each of one query's fills."""
    ballots, summaries = [], []
    for fill in fills:
        responses = support.get(fill.id, [])
        standing = _standing(fill, responses)
        best = max(standing or responses, key=_strength, default=None)
        # A reviewer's spelling, or the one that they judged, stays.
        value = fill.value if best is None or fill.verdict or fill.by_hand else best.value
        verdict = _VERDICTS.get(fill.verdict, None if standing else False)
        ballots.append(Ballot(fill.slot, value, [r.confidence for r in standing], [r.score for r in standing], verdict))
        summaries.append((best and best.id, len(responses), sorted({r.pipeline for r in responses})))
    outcomes = []
    for fill, ballot, summary, outcome in zip(fills, ballots, summaries, vote(ballots, rule, tau, eta), strict=True):
        status = outcome.status if summary[0] or fill.verdict in _VERDICTS else Fill.Status.UNSUPPORTED
        outcomes.append((fill.id, ballot.value, status.value, outcome.confidence, *summary))
    return outcomes


def _standing(fill: Any, responses: list[_Response]) -> list[_Response]:
    if fill.rejected_evidence == "[]":
        return responses
    rejected = orjson.loads(fill.rejected_evidence)
    return [r for r in responses if [r.document_id, r.evidence_start, r.evidence_end] not in rejected]


def _strength(response: _Response) -> tuple[Any, ...]:
    # Ties do not go by id, which depends on the order in which workers finished.
    return response.confidence, -response.document_id, -response.value_start, response.pipeline, response.value


def _select(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall()
