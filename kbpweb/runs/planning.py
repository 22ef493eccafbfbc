"""Retrieval, and working out which documents a run has to read."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.contrib.postgres.aggregates import ArrayAgg

from extraction.names import expansions
from extraction.retrieval import retrieve
from kbpweb.corpus.bulk import batched, batched_by_size
from kbpweb.corpus.index import PostgresIndex
from kbpweb.corpus.models import TEXT_BYTES, Document
from kbpweb.queries.models import Query
from kbpweb.runs.models import ImportedResponse, Reading, Run
from kbpweb.runs.reading import Reader, Task

MAX_DOCUMENTS_A_QUERY = 2_000
# A batch is a few seconds' work: long enough to hide the cost of a job, short enough to share out and to cancel.
_BATCH_BYTES = 40_000
_FEWEST_BATCHES = 8


@dataclass
class Plan:
    batches: list[list[Task]] = field(default_factory=list)
    retrieved: int = 0
    capped: list[tuple[str, int]] = field(default_factory=list)


def plan_run(run: Run) -> Plan:
    """Retrieve each query's documents, drop readings that no longer apply, and batch what has not been read."""
    plan = Plan()
    reader = Reader(run)
    queries = {query.pk: query for query in run.queries()}
    found = _retrieve(run, list(queries.values()), plan) if reader.system.pipelines else {}
    imported = _imported(run)
    readings = Reading.objects.filter(query__in=run.queries(), system__in=[run.system, Reading.IMPORTED])
    done = {row[:3]: row[3:] for row in readings.values_list("query", "document", "system", "signature", "pk")}

    def is_unread(query_id: int, document: Document, system: str, signature: str) -> bool:
        return done.pop((query_id, document.pk, system), ("",))[0] != signature

    tasks = []
    for document in _documents(found.keys() | imported.keys()):
        to_extract = [
            pk
            for pk in found.get(document.pk, ())
            if is_unread(pk, document, run.system, reader.signature(queries[pk], document))
        ]
        to_adopt = [
            pk
            for pk, digests in imported.get(document.pk, {}).items()
            if pk in queries
            and is_unread(pk, document, Reading.IMPORTED, reader.signature(queries[pk], document, digests))
        ]
        plan.retrieved += 1
        if to_extract or to_adopt:
            tasks.append((Task(document.pk, to_extract, to_adopt), document.size))  # type: ignore[attr-defined]
    for stale in batched((pk for _, pk in done.values()), 10_000):
        Reading.objects.filter(pk__in=stale).delete()
    plan.batches = list(batched_by_size(tasks, min(_BATCH_BYTES, sum(size for _, size in tasks) // _FEWEST_BATCHES)))
    return plan


def _retrieve(run: Run, queries: list[Query], plan: Plan) -> dict[int, list[int]]:
    """Map each document to the queries that it is to be read for."""
    index = PostgresIndex(run.collection)
    ids = defaultdict(list)
    for document_id, named in retrieve(index, [query.record() for query in queries]).items():
        for record in named:
            ids[record.id].append(document_id)
    readers = defaultdict(list)
    for query in queries:
        document_ids = set(ids[query.external_id])
        if len(document_ids) > MAX_DOCUMENTS_A_QUERY:
            plan.capped.append((query.name, len(document_ids)))
            document_ids &= {query.source_id, *index.best(expansions(query.record()), MAX_DOCUMENTS_A_QUERY)}
        for document_id in document_ids:
            readers[document_id].append(query.pk)
    current = run.collection.documents.filter(is_current=True)
    return {
        pk: readers[document_id]
        for batch in batched(readers, 10_000)
        for pk, document_id in current.filter(external_id__in=batch).values_list("pk", "external_id")
    }


def _imported(run: Run) -> dict[int, dict[int, list[str]]]:
    """Map each document to the digests of each query's imported responses in it."""
    rows = ImportedResponse.objects.filter(query__in=run.queries()).values_list("document", "query")
    imported: dict[int, dict[int, list[str]]] = defaultdict(dict)
    for document_id, query_id, digests in rows.annotate(digests=ArrayAgg("digest")):
        imported[document_id][query_id] = digests
    return imported


def _documents(keys: set[int]) -> Iterator[Document]:
    documents = Document.objects.defer("text", "raw_offsets").annotate(size=TEXT_BYTES).order_by("pk")
    for batch in batched(sorted(keys), 10_000):
        yield from documents.filter(pk__in=batch)
