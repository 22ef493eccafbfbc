"""From readings to fills: corpus features, confidence and voting.

A slot's responses and votes are replaced in one transaction, so reviewers never see them out of step.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import orjson
from django.db import transaction

from extraction import records
from extraction.confidence.corpus_features import add_corpus_features
from extraction.slots import SLOTS
from kbpweb.corpus.bulk import batched_by_size, copy_rows
from kbpweb.corpus.index import PostgresIndex
from kbpweb.corpus.models import Collection
from kbpweb.jobs.locks import COMBINING, advisory_lock
from kbpweb.runs.fills import fill_ids, mark_redundant
from kbpweb.runs.models import MANUAL, Combination, Fill, Response, Run
from kbpweb.runs.scoring import live_model, lock_queries, revote_queries
from kbpweb.runs.signatures import signature
from kbpweb.runs.sources import Source, sources_of, stored_responses
from kbpweb.runs.stored import from_stored

# Verdicts on a query wait while its responses are replaced, so a large one is done a few slots at a time.
RESPONSES_AT_ONCE = 2_000
_COLUMNS = (
    "fill_id, confidence, document_id, evidence, value, pipeline, score, features, "
    "value_start, value_end, entity_start, entity_end, evidence_start, evidence_end"
)


class _Found(NamedTuple):
    query_id: int
    source: Source
    evidence: str
    response: records.Response


class _Basis:
    """What some queries' responses are to be built from, and which of them were last built from something else."""

    def __init__(self, collection: Collection, query_ids: Sequence[int]) -> None:
        collection.refresh_from_db(fields=["system"])
        self.index = PostgresIndex(collection)
        self.queries = list(collection.queries.filter(pk__in=query_ids).order_by("pk"))
        self.sources = sources_of(collection, self.queries)
        shared = collection.system, self.index.census.changed_at
        wanted = {pk: signature(*shared, list(map(tuple, used))) for pk, (used, _) in self.sources.items()}
        built = dict(Combination.objects.filter(query__in=query_ids).values_list("query", "signature"))
        self.outdated = {pk: fingerprint for pk, fingerprint in wanted.items() if built.get(pk) != fingerprint}

    def responses(self) -> list[_Found]:
        """Those of the outdated queries, with all their features."""
        queries = [query for query in self.queries if query.pk in self.outdated]
        sources = [(query, source) for query in queries for source in self.sources[query.pk].used]
        found = [
            _Found(query.pk, source, stored["evidence"], from_stored(stored, query.external_id))
            for (query, source), responses in zip(sources, stored_responses([s for _, s in sources]), strict=True)
            for stored in responses
        ]
        add_corpus_features([each.response for each in found], [query.record() for query in queries], self.index)
        return found

    def capped(self) -> list[tuple[str, int, int]]:
        return [
            (query.name, len({source.document for source in used + left_out}), len({s.document for s in used}))
            for query, (used, left_out) in zip(self.queries, self.sources.values(), strict=True)
            if left_out
        ]


def combine(collection: Collection, query_ids: Sequence[int], run: Run | None = None) -> list[tuple[str, int, int]]:
    """Bring the fills of these queries up to date with their readings.

    Return each query that has too many responses, by name, with its documents and how many of them were used.
    """
    # One at a time, so that older sources never overwrite newer ones. Verdicts do not wait for this lock.
    with advisory_lock(COMBINING, *query_ids, wait=True):
        basis = _Basis(collection, query_ids)
        if basis.outdated:
            found = basis.responses()
            Combination.objects.filter(query__in=basis.outdated).delete()
            sizes = Counter(each.response.slot for each in found)
            for slots in batched_by_size(((slot, sizes[slot]) for slot in SLOTS), RESPONSES_AT_ONCE):
                _replace_responses(collection, basis.outdated, slots, found, run)
        with transaction.atomic():
            held = lock_queries(query_ids)
            copy_rows(Combination, "query_id, signature", (row for row in basis.outdated.items() if row[0] in held))
            mark_redundant(basis.queries)
            if run:  # What a run found before it stopped is still new when the next one finishes.
                stopped = collection.runs.filter(state__in=[Run.State.CANCELLED, Run.State.FAILED])
                Fill.objects.filter(query__in=query_ids, first_run__in=stopped).update(first_run=run)
    return basis.capped()


@transaction.atomic
def _replace_responses(
    collection: Collection, query_ids: Iterable[int], slots: list[str], found: list[_Found], run: Run | None
) -> None:
    held = lock_queries(query_ids)
    found = [each for each in found if each.query_id in held and each.response.slot in slots]
    Response.objects.filter(fill__query__in=held, fill__slot__in=slots).exclude(pipeline=MANUAL).delete()
    fills = fill_ids(collection, [(each.query_id, each.response.slot, each.response.value) for each in found], run)
    confidences = live_model(collection).score([each.response.features for each in found]).tolist()
    rows = (
        (fill, confidence, source.document, evidence, *_columns(response))
        for fill, confidence, (_, source, evidence, response) in zip(fills, confidences, found, strict=True)
    )
    copy_rows(Response, _COLUMNS, rows)
    revote_queries(collection.pk, sorted(held), slots)


def _columns(response: records.Response) -> tuple[Any, ...]:
    features = orjson.dumps(response.features, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    spans = (*response.value_span, *response.entity_span, *response.evidence_span)
    return response.value, response.pipeline, response.score, features, *spans
