"""Reading documents for queries. A document that many queries retrieve is parsed and read once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from extraction import records
from extraction.formats.offsets import from_raw
from extraction.systems import SYSTEMS
from kbpweb.corpus.models import Document
from kbpweb.corpus.parses import parser, parses_of
from kbpweb.queries.models import Query
from kbpweb.runs.models import ImportedResponse, Learned, Reading, Run
from kbpweb.runs.seeds import learns_from_seeds
from kbpweb.runs.signatures import signature
from kbpweb.runs.stored import from_stored, to_stored

if TYPE_CHECKING:
    from extraction.extractor import Extractor


class Task(NamedTuple):
    document: int
    to_extract: list[int]  # Queries for the system's own pipelines.
    to_adopt: list[int]  # Queries that have imported responses in the document.


def warm() -> None:
    """Load the models before the worker forks, so that its children share them."""
    parser()
    signature()
    _extractor("default", "").warm()


class Reader:
    """A run's system, with whatever it has learned from the collection."""

    def __init__(self, run: Run) -> None:
        self.system = SYSTEMS[run.system]
        learned = Learned.objects.filter(pk=run.collection_id).values_list("signature", flat=True)
        self._learned = (learned.first() if learns_from_seeds(self.system) else None) or ""

    def signature(self, query: Query, document: Document, imported: Sequence[str] = ()) -> str:
        details = (document.digest, document.title, document.date, document.url, document.genre)
        source = sorted(imported) or (self.system, self._learned)
        return signature(source, parser().version, query.record(), details)

    def read(self, tasks: Sequence[Task]) -> list[Reading]:
        documents = Document.objects.in_bulk([task.document for task in tasks])
        queries = Query.objects.in_bulk({pk for task in tasks for pk in (*task.to_extract, *task.to_adopt)})
        parses = dict(zip(documents, parses_of(list(documents.values())), strict=True))
        readings: list[Reading] = []
        for task in tasks:
            for read, keys in (self._extract, task.to_extract), (self._adopt, task.to_adopt):
                if chosen := [queries[pk] for pk in keys if pk in queries]:
                    readings += read(documents[task.document], parses[task.document], chosen)
        return readings

    def _extract(self, document: Document, parse: bytes, queries: list[Query]) -> Iterator[Reading]:
        extractor = _extractor(self.system.name, self._learned)
        found = _by_query(extractor.extract(document.record(), parse, _records(queries, document)), document)
        for query in queries:
            yield Reading(
                query=query,
                document=document,
                system=self.system.name,
                signature=self.signature(query, document),
                responses=found[query.external_id],
            )

    def _adopt(self, document: Document, parse: bytes, queries: list[Query]) -> Iterator[Reading]:
        from extraction.external import adopt

        rows = list(ImportedResponse.objects.filter(document=document, query__in=queries).order_by("pk"))
        by_key = {query.pk: query for query in queries}
        wanted = (row for row in rows if row.response["slot"] not in by_key[row.query_id].ignore)
        claims = [from_stored(row.response, by_key[row.query_id].external_id) for row in wanted]
        adopt(claims, document.record(), parse, _records(queries, document))
        found = _by_query(claims, document)
        for query in queries:
            yield Reading(
                query=query,
                document=document,
                system=Reading.IMPORTED,
                signature=self.signature(query, document, [row.digest for row in rows if row.query_id == query.pk]),
                responses=found[query.external_id],
            )


def store_readings(readings: list[Reading]) -> None:
    Reading.objects.bulk_create(
        readings,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["query", "system", "document"],
        update_fields=["signature", "responses"],
    )


@lru_cache(maxsize=4)
def _extractor(system: str, learned_signature: str) -> "Extractor":
    from extraction.extractor import Extractor

    learned = Learned.objects.filter(signature=learned_signature)[0].data if learned_signature else None
    return Extractor(SYSTEMS[system], learned)


def _records(queries: list[Query], document: Document) -> list[records.Query]:
    """Query files count offsets in the raw document, markup included."""
    return [
        replace(record, span=from_raw(document.raw_offsets, record.span))
        if record.span and record.document_id == document.external_id
        else record
        for record in (query.record() for query in queries)
    ]


def _by_query(responses: Sequence[records.Response], document: Document) -> dict[str, list[dict[str, object]]]:
    found = defaultdict(list)
    for response in responses:
        found[response.query_id].append(to_stored(response, document.text))
    return found
