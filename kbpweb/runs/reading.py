"""Reading documents for queries. A document that many queries retrieve is parsed and read once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import orjson

from extraction import records
from extraction.formats.offsets import from_raw
from extraction.pieces import pieces_of, pieces_to_read
from extraction.systems import SYSTEMS
from kbpweb.corpus.bulk import copy_rows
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

    @property
    def queries(self) -> set[int]:
        return {*self.to_extract, *self.to_adopt}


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

    def signature(self, query: records.Query, document: Document, imported: Iterable[str] = ()) -> str:
        details = (document.digest, document.title, document.date, document.url, document.genre)
        source = sorted(imported) or (self.system, self._learned)
        return signature(source, parser().version, query, details)

    def read(self, tasks: Sequence[Task]) -> list[Reading]:
        documents = Document.objects.in_bulk([task.document for task in tasks])
        queries = Query.objects.in_bulk({pk for task in tasks for pk in task.queries})

        def still_there(keys: list[int]) -> list[Query]:
            return [queries[pk] for pk in keys if pk in queries]

        readings = list(self._extract([(documents[task.document], still_there(task.to_extract)) for task in tasks]))
        for task in tasks:
            if cited := still_there(task.to_adopt):
                readings += self._adopt(documents[task.document], cited)
        return readings

    def _extract(self, work: list[tuple[Document, list[Query]]]) -> Iterator[Reading]:
        pieces = [
            (document, piece, named)
            for document, queries in work
            for piece, named in pieces_to_read(document.record(), _records(queries, document))
        ]
        parses = parses_of((document.pk, piece.document) for document, piece, _ in pieces)
        found = defaultdict(list)
        for (document, piece, named), parse in zip(pieces, parses, strict=True):
            for response in _extractor(self.system.name, self._learned).extract(piece.document, parse, named):
                # As JSON at once, which takes a quarter of the memory.
                stored = orjson.dumps(to_stored(piece.placed(response), document.text)).decode()
                found[document.pk, response.query_id].append(orjson.Fragment(stored))
        for document, queries in work:
            for query in queries:
                yield Reading(
                    query=query,
                    document=document,
                    system=self.system.name,
                    signature=self.signature(query.record(), document),
                    responses=found[document.pk, query.external_id],
                )

    def _adopt(self, document: Document, queries: list[Query]) -> Iterator[Reading]:
        from extraction.external import adopt

        rows = list(ImportedResponse.objects.filter(document=document, query__in=queries).order_by("pk"))
        by_key = {query.pk: query for query in queries}
        wanted = (row for row in rows if row.response["slot"] not in by_key[row.query_id].ignore)
        claims = [from_stored(row.response, by_key[row.query_id].external_id) for row in wanted]
        for piece in pieces_of(document.record()):
            # Each copy shares its features with the claim, and they are all that `adopt` changes.
            copies = [piece.holding(claim) for claim in claims if piece.start <= claim.value_span.start < piece.end]
            if copies:
                (parse,) = parses_of([(document.pk, piece.document)])
                adopt(copies, piece.document, parse, list(map(piece.asks, _records(queries, document))))
        for query in queries:
            digests = [row.digest for row in rows if row.query_id == query.pk]
            yield Reading(
                query=query,
                document=document,
                system=Reading.IMPORTED,
                signature=self.signature(query.record(), document, digests),
                responses=[to_stored(claim, document.text) for claim in claims if claim.query_id == query.external_id],
            )


def store_readings(readings: list[Reading]) -> None:
    earlier = Reading.objects.filter(document__in={reading.document_id for reading in readings})
    replaced = {(reading.query_id, reading.document_id, reading.system) for reading in readings}
    keys = [row[0] for row in earlier.values_list("pk", "query", "document", "system") if row[1:] in replaced]
    Reading.objects.filter(pk__in=keys).delete()
    rows = ((r.query_id, r.document_id, r.system, r.signature, orjson.dumps(r.responses).decode()) for r in readings)
    copy_rows(Reading, "query_id, document_id, system, signature, responses", rows)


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
