"""Scoring stored responses with the live model, and voting on the fills that they support.

Whatever changes a query's fills or responses first locks the query's row, so votes never work from stale rows.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

import orjson
from django.db import connection, transaction
from django.db.models import F, QuerySet, Sum

from extraction.confidence.model import FEATURE_VERSION, ConfidenceModel
from extraction.systems import SYSTEMS, shipped_model
from extraction.voting import Rule
from kbpweb.corpus.bulk import batched, batched_by_size, update_rows
from kbpweb.corpus.locks import Lock, lock
from kbpweb.corpus.models import Collection
from kbpweb.queries.models import Query
from kbpweb.runs.models import MANUAL, Fill, ModelVersion, Response
from kbpweb.runs.outcomes import OUTCOME_COLUMNS, FillRow, ResponseRow, changed_outcomes

QUERIES_AT_ONCE = 100
_RESPONSES_A_BATCH = 2_000
_BATCHES_A_COMMIT = 12

_Changes = tuple[list[tuple[Any, ...]], list[tuple[Any, ...]]]  # To responses, and to fills.


def usable_versions(collection: Collection) -> QuerySet[ModelVersion]:
    """The versions whose weights fit the features that the collection's responses have now.

    Weights for other features would score nonsense. The judgments remain, and can be retrained on.
    """
    return collection.model_versions.filter(system=collection.system, weights__feature_version=FEATURE_VERSION)


def live_version(collection: Collection) -> QuerySet[ModelVersion]:
    """Empty while the shipped model scores."""
    return usable_versions(collection).filter(is_live=True)


def live_model(collection: Collection) -> ConfidenceModel:
    weights = live_version(collection).values_list("weights", flat=True).first()
    return ConfidenceModel.from_dict(weights) if weights else shipped_model(collection.system)


def make_live(collection: Collection, version: ModelVersion | None) -> None:
    """Score with this version from now on, or with the shipped model if it is None. It is safe to call again."""
    with transaction.atomic():
        lock(Lock.MODELS, collection.pk)
        system = version.system if version else collection.system
        collection.model_versions.filter(system=system, is_live=True).update(is_live=False)
        if version:
            version.is_live = True
            version.save(update_fields=["is_live"])
    rescore(collection)


def rescore(collection: Collection) -> None:
    """Score every stored response again and vote. Nothing is extracted.

    Call it outside a transaction. It then commits as it goes, and a verdict waits for one group of queries at most.
    """
    sizes: Iterable[tuple[int, int]] = (
        collection.fills.values_list("query").annotate(Sum("response_count")).order_by("query")
    )
    for group in batched(batched_by_size(sizes, _RESPONSES_A_BATCH), _BATCHES_A_COMMIT):
        _rescore_group(collection, group)
    note_new_ranking(collection.pk)


@transaction.atomic
def _rescore_group(collection: Collection, batches: list[list[int]]) -> None:
    lock_queries(chain.from_iterable(batches))
    collection.refresh_from_db(fields=["system"])
    model, rule = live_model(collection), SYSTEMS[collection.system].voting
    changes: _Changes = ([], [])
    # Python scores one batch while PostgreSQL writes the one before, which takes about as long.
    with ThreadPoolExecutor(1) as scorer:
        for batch in batches:
            scoring = scorer.submit(_rescored, *_read(Fill.objects.filter(query__in=batch), "features"), model, rule)
            _write(*changes)
            changes = scoring.result()
    _write(*changes)


def note_new_ranking(collection_id: int) -> None:
    # After the commit, so that no transaction holds the collection's row while it waits for queries.
    transaction.on_commit(lambda: Collection.objects.filter(pk=collection_id).update(ranking=F("ranking") + 1))


@transaction.atomic(savepoint=False)
def revote_queries(collection_id: int, query_ids: Sequence[int], slots: Iterable[str]) -> None:
    """Vote again, as after a verdict, on these slots of these queries."""
    lock_queries(query_ids)
    # Read under the lock, since a run may just have changed the system.
    # A verdict that was on its way when the collection was deleted is stored, and that undoes the deletion.
    collection = Collection.with_deleted.only("system").get(pk=collection_id)
    shipped = shipped_model(collection.system)
    thresholds = live_version(collection).values_list("weights__tau", "weights__eta").first()
    rule, (tau, eta) = SYSTEMS[collection.system].voting, thresholds or (shipped.tau, shipped.eta)
    for batch in batched(query_ids, QUERIES_AT_ONCE):
        fills, responses = _read(Fill.objects.filter(query__in=batch, slot__in=slots))
        _write([], changed_outcomes(fills, map(ResponseRow._make, responses), rule, tau, eta))


def lock_queries(query_ids: Iterable[int]) -> set[int]:
    """Hold the queries until the transaction ends, and return those that still exist.

    They are taken in order, so that two holders cannot deadlock.
    """
    statement = f"SELECT id FROM {Query._meta.db_table} WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE"
    return {pk for (pk,) in _select(statement, list(query_ids))}


def _read(chosen: QuerySet[Fill], *extra: str) -> tuple[list[FillRow], list[tuple[Any, ...]]]:
    """Return the fills, and their responses as `ResponseRow` columns followed by the `extra` ones."""
    statement, parameters = chosen.values_list(*FillRow._fields).query.sql_with_params()
    fills = list(map(FillRow._make, _select(statement, *parameters)))
    columns = ", ".join([*ResponseRow._fields, *extra])
    statement = f"SELECT {columns} FROM {Response._meta.db_table} WHERE fill_id = ANY(%s::bigint[])"
    return fills, _select(statement, "{" + ",".join(str(fill.id) for fill in fills) + "}")


def _rescored(fills: list[FillRow], rows: list[tuple[Any, ...]], model: ConfidenceModel, rule: Rule) -> _Changes:
    responses, changed = [], []
    for row, confidence in zip(rows, model.score([orjson.loads(row[-1]) for row in rows]).tolist(), strict=True):
        response = ResponseRow._make(row[:-1])
        if response.pipeline != MANUAL and response.confidence != confidence:
            response = ResponseRow(response.id, confidence, *row[2:-1])
            changed.append(response[:2])
        responses.append(response)
    return changed, changed_outcomes(fills, responses, rule, model.tau, model.eta)


def _write(confidences: list[tuple[Any, ...]], outcomes: list[tuple[Any, ...]]) -> None:
    update_rows(Response, {"confidence": "float8"}, confidences)
    update_rows(Fill, OUTCOME_COLUMNS, outcomes)


def _select(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall()
