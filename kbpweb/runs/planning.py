"""Working out what a run has to read, and in what order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Exists, OuterRef

from extraction import records
from kbpweb.corpus.bulk import batched
from kbpweb.corpus.models import TEXT_BYTES, Document
from kbpweb.runs.models import ImportedResponse, Pending, Reading, Run
from kbpweb.runs.reading import Reader, Task
from kbpweb.runs.retrieving import bytes_to_read, retrieve_capped

# A batch is a few seconds' work: long enough to hide the cost of a job, short enough to share out and to cancel.
_LARGEST_BATCH = 50_000
_SMALLEST_BATCH = 5_000
# Towards the end a batch is at most this part of the bytes that are left, so that all workers finish together.
_SHARES = 6


@dataclass
class Plan:
    pending: dict[int, Pending]
    batches: list[list[Task]] = field(default_factory=list)
    retrieved: int = 0
    capped: list[tuple[str, int, int]] = field(default_factory=list)


def plan_run(run: Run) -> Plan:
    """Retrieve each query's documents, drop readings that no longer apply, and batch what has not been read."""
    reader = Reader(run)
    queries = {query.pk: query.record() for query in run.queries()}
    plan = Plan({pk: Pending(run=run, query_id=pk, size=0, to_read=0) for pk in queries})
    found = _retrieved(run, queries if reader.system.pipelines else {}, plan)
    imported = _imported(run, queries)
    readings = Reading.objects.filter(query__in=run.queries(), system__in=[run.system, Reading.IMPORTED])
    done = {row[:3]: row[3:] for row in readings.values_list("query", "document", "system", "signature", "pk")}

    def is_unread(query_id: int, document: Document, system: str, digests: Iterable[str] = ()) -> bool:
        signature = reader.signature(queries[query_id], document, digests)
        return done.pop((query_id, document.pk, system), ("",))[0] != signature

    tasks = []
    for document, size in _documents(found.keys() | imported.keys()):
        named, cited = found[document.pk], imported[document.pk]
        task = Task(
            document.pk,
            [pk for pk in named if is_unread(pk, document, run.system)],
            [pk for pk, digests in cited.items() if is_unread(pk, document, Reading.IMPORTED, digests)],
        )
        needed = {pk: bytes_to_read(size, len(digests)) for pk, digests in cited.items()} | named
        for pk in needed:
            plan.pending[pk].size += needed[pk]
            plan.pending[pk].to_read += pk in task.queries
        if task.queries:
            tasks.append((task, min(size, sum(needed[pk] for pk in task.queries))))
        plan.retrieved += 1
    for stale in batched((pk for _, pk in done.values()), 10_000):
        Reading.objects.filter(pk__in=stale).delete()
    plan.batches = list(_batches(tasks, plan.pending))
    return plan


def _retrieved(run: Run, queries: Mapping[int, records.Query], plan: Plan) -> dict[int, dict[int, int]]:
    """Map each document to its queries, and each of those to the bytes of it that the query may need."""
    found: dict[int, dict[int, int]] = defaultdict(dict)
    for query_id, total, sizes in retrieve_capped(run.collection, queries):
        for document_id, size in sizes.items():
            found[document_id][query_id] = size
        if len(sizes) < total:
            plan.capped.append((queries[query_id].name, total, len(sizes)))
    return found


def _imported(run: Run, queries: Mapping[int, records.Query]) -> dict[int, dict[int, list[str]]]:
    """Map each document to the digests of each query's imported responses in it.

    They outlive a new version of their document, but not its withdrawal.
    """
    in_corpus = run.collection.documents.filter(is_current=True, external_id=OuterRef("document__external_id"))
    rows = ImportedResponse.objects.filter(Exists(in_corpus), query__in=run.queries()).values_list("document", "query")
    imported: dict[int, dict[int, list[str]]] = defaultdict(dict)
    for document_id, query_id, digests in rows.annotate(digests=ArrayAgg("digest")).order_by("query"):
        if query_id in queries:  # Unless it was added a moment ago.
            imported[document_id][query_id] = digests
    return imported


def _documents(keys: set[int]) -> Iterator[tuple[Document, int]]:
    documents = Document.objects.defer("text", "raw_offsets").annotate(size=TEXT_BYTES).order_by("pk")
    for batch in batched(sorted(keys), 10_000):
        yield from ((document, document.size) for document in documents.filter(pk__in=batch))


def _batches(tasks: list[tuple[Task, int]], pending: Mapping[int, Pending]) -> Iterator[list[Task]]:
    """First a text too long to leave until last, then the queries with few documents, so that fills appear early."""
    left = sum(size for _, size in tasks)
    long, least = max(_LARGEST_BATCH, left // _SHARES), min(_SMALLEST_BATCH, left // _SHARES)
    tasks.sort(key=lambda each: (each[1] <= long, min((pending[pk].to_read, pk) for pk in each[0].queries)))
    batch, filled = [], 0
    for task, size in tasks:
        batch.append(task)
        filled += size
        if filled >= min(left, _LARGEST_BATCH, max(least, left // _SHARES)):
            yield batch
            batch, filled, left = [], 0, left - filled
