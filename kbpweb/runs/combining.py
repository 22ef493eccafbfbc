"""From readings to fills: corpus features, confidence and voting.

A query's responses and votes are replaced in one transaction, so reviewers never see them out of step.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
from django.db import transaction

from extraction import records
from extraction.confidence.corpus_features import add_corpus_features
from kbpweb.corpus.bulk import copy_rows
from kbpweb.corpus.index import PostgresIndex
from kbpweb.corpus.models import Collection
from kbpweb.queries.models import Namesake, Query
from kbpweb.runs.fills import fill_ids, mark_redundant
from kbpweb.runs.models import MANUAL, Combination, Fill, Reading, Response, Run
from kbpweb.runs.scoring import live_model, lock_queries, revote_queries
from kbpweb.runs.signatures import signature
from kbpweb.runs.stored import from_stored

_COLUMNS = (
    "fill_id, confidence, document_id, evidence, imported, value, pipeline, score, features, "
    "value_start, value_end, entity_start, entity_end, evidence_start, evidence_end"
)


@transaction.atomic
def combine(collection: Collection, query_ids: Sequence[int], run: Run | None = None) -> None:
    """Bring the fills of these queries up to date with their readings, all of which must fit in memory."""
    lock_queries(query_ids)
    collection.refresh_from_db(fields=["system"])
    index = PostgresIndex(collection)
    queries = list(collection.queries.filter(pk__in=query_ids).order_by("pk"))
    if outdated := _claim_outdated(collection, queries, index.census.changed_at):
        _replace_responses(collection, outdated, index, run)
    mark_redundant(queries)
    if run:  # What a run found before it stopped is still new when the next one finishes.
        stopped = collection.runs.filter(state__in=[Run.State.CANCELLED, Run.State.FAILED])
        Fill.objects.filter(query__in=queries, first_run__in=stopped).update(first_run=run)


def _readings(collection: Collection, queries: Sequence[Query], *columns: str) -> Iterator[tuple[Any, ...]]:
    """Yield (query, document id, *columns) of the readings that count."""
    namesakes = set(Namesake.objects.filter(query__in=queries).values_list("query", "document__external_id"))
    readings = Reading.objects.filter(query__in=queries, system__in=[collection.system, Reading.IMPORTED])
    rows = readings.order_by("query", "document", "system").values_list("query", "document__external_id", *columns)
    return (row for row in rows if row[:2] not in namesakes)


def _claim_outdated(collection: Collection, queries: list[Query], corpus: object) -> list[Query]:
    sources = defaultdict(list)
    for query_id, *source in _readings(collection, queries, "signature"):
        sources[query_id].append(source)
    wanted = {query.pk: signature(collection.system, corpus, sources[query.pk]) for query in queries}
    built = dict(Combination.objects.filter(query__in=queries).values_list("query", "signature"))
    outdated = [query for query in queries if built.get(query.pk) != wanted[query.pk]]
    Combination.objects.bulk_create(
        [Combination(query=query, signature=wanted[query.pk]) for query in outdated],
        update_conflicts=True,
        unique_fields=["query"],
        update_fields=["signature"],
    )
    return outdated


def _replace_responses(collection: Collection, queries: list[Query], index: PostgresIndex, run: Run | None) -> None:
    ids = {query.pk: query.external_id for query in queries}
    responses, places, values = [], [], []
    for query_id, _, document_id, system, found in _readings(collection, queries, "document", "system", "responses"):
        for stored in found:
            places.append((document_id, stored["evidence"], system == Reading.IMPORTED))
            values.append((query_id, stored["slot"], stored["value"]))
            responses.append(from_stored(stored, ids[query_id]))
    add_corpus_features(responses, [query.record() for query in queries], index)
    confidences = live_model(collection).score([response.features for response in responses]).tolist()

    Response.objects.filter(fill__query__in=queries).exclude(pipeline=MANUAL).delete()
    rows = zip(fill_ids(collection, values, run), confidences, places, responses, strict=True)
    copy_rows(Response, _COLUMNS, ((fill, p, *place, *_columns(response)) for fill, p, place, response in rows))
    revote_queries(collection.pk, [query.pk for query in queries])


def _columns(response: records.Response) -> tuple[Any, ...]:
    features = orjson.dumps(response.features, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    spans = (*response.value_span, *response.entity_span, *response.evidence_span)
    return response.value, response.pipeline, response.score, features, *spans
