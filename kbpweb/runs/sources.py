"""The readings that each query's fills are built from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Func, IntegerField

from kbpweb.corpus.bulk import batched
from kbpweb.corpus.models import Collection
from kbpweb.queries.models import Namesake, Query
from kbpweb.runs.models import Reading

# All of a query's responses have to be in memory together. This much JSON is about 35,000 of them.
MAX_RESPONSE_BYTES = 30_000_000
_SIZE = Func("responses", function="octet_length", output_field=IntegerField())


class Source(NamedTuple):
    document: int
    system: str
    signature: str
    reading: int


class Sources(NamedTuple):
    used: list[Source]
    left_out: list[Source]


def sources_of(collection: Collection, queries: Sequence[Query]) -> dict[int, Sources]:
    """Where not all fit, a query keeps its own document, then imported responses, then the newest documents."""
    namesakes = set(Namesake.objects.filter(query__in=queries).values_list("query", "document__external_id"))
    readings = Reading.objects.filter(query__in=queries, system__in=[collection.system, Reading.IMPORTED])
    own = {query.pk: query.source_id for query in queries}
    candidates = defaultdict(list)
    for query_id, document_id, size, *columns in readings.values_list(
        "query", "document__external_id", _SIZE, "document", "system", "signature", "pk"
    ):
        if (query_id, document_id) not in namesakes:
            source = Source(*columns)
            candidates[query_id].append((document_id != own[query_id], source.system, -source.document, size, source))
    found = {query.pk: Sources([], []) for query in queries}
    for query_id, (used, left_out) in found.items():
        total = 0
        for *_, size, source in sorted(candidates[query_id]):
            (used if total < MAX_RESPONSE_BYTES else left_out).append(source)
            total += size
        used.sort()
    return found


def stored_responses(sources: Sequence[Source]) -> Iterator[list[dict[str, Any]]]:
    """Yield each source's responses. One that a run has just replaced has none."""
    for batch in batched(sources, 200):
        found = dict(Reading.objects.filter(pk__in=[source.reading for source in batch]).values_list("pk", "responses"))
        yield from (found.get(source.reading, []) for source in batch)
