"""Which documents are read for each query: those that name it, and the best of them if they are too many."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from extraction import records
from extraction.names import expansions
from extraction.pieces import LONGEST_PIECE
from kbpweb.corpus.bulk import batched
from kbpweb.corpus.index import PostgresIndex
from kbpweb.corpus.models import TEXT_BYTES, Collection, Document

MAX_DOCUMENTS_A_QUERY = 1_000
MAX_BYTES_A_QUERY = 8_000_000


class Retrieved(NamedTuple):
    query_id: int
    total: int  # Of the documents that name it.
    sizes: dict[int, int]  # For each document to read, how much of it the query may need.


def retrieve_capped(collection: Collection, queries: Mapping[int, records.Query]) -> Iterator[Retrieved]:
    index = PostgresIndex(collection)
    for keys in batched(queries, 200):
        named = [queries[key] for key in keys]
        sources = collection.documents.filter(is_current=True, external_id__in={query.document_id for query in named})
        own = dict(sources.values_list("external_id", "pk"))
        groups = [expansions(query) for query in named]
        rankings = index.rank(groups, [own.get(query.document_id) for query in named], MAX_DOCUMENTS_A_QUERY)
        documents = Document.objects.filter(pk__in={key for ranking in rankings for key, _ in ranking.best})
        sizes = dict(documents.values_list("pk", TEXT_BYTES))
        for query_id, ranking in zip(keys, rankings, strict=True):
            needed = ((key, bytes_to_read(sizes[key], passages)) for key, passages in ranking.best)
            yield Retrieved(query_id, ranking.total, dict(_within_cap(needed)))


def bytes_to_read(size: int, places: int) -> int:
    """About the most that is read of a document, when this many places in it matter."""
    return min(size, places * LONGEST_PIECE)


def _within_cap(sizes: Iterator[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    total = 0
    for key, size in sizes:
        if total < MAX_BYTES_A_QUERY:
            total += size
            yield key, size
