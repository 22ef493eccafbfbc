"""Finding the documents that name a query, through any index."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol

from extraction.names import expansions
from extraction.records import Document, Query
from extraction.text import Phrase, stretches

AnyOf = tuple[Phrase, ...]
Search = tuple[AnyOf, ...]  # A document matches when it holds a phrase of every group. An empty phrase matches nothing.


class Index(Protocol):
    """Phrase search over `text.stretches` of each document."""

    def size(self) -> int: ...

    def find(self, searches: Sequence[Search]) -> list[list[str]]:
        """Return the ids of the documents that match each search."""

    def count(self, searches: Sequence[Search]) -> list[int]: ...


def retrieve(index: Index, queries: Sequence[Query]) -> dict[str, list[Query]]:
    """Map the id of each document worth reading to the queries that it names."""
    readers = defaultdict(list)
    for query, found in zip(queries, index.find([(expansions(query),) for query in queries]), strict=True):
        for document_id in found:
            readers[document_id].append(query)
    return dict(readers)


class MemoryIndex:
    """An index for corpora that fit in memory: notebooks and training."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._texts: dict[str, str] = {}
        self._postings: dict[str, set[str]] = defaultdict(set)
        for document in documents:
            parts = stretches(document.text)
            self._texts[document.id] = "|".join(map(_spaced, parts))
            for part in parts:
                for term in part:
                    self._postings[term].add(document.id)

    def size(self) -> int:
        return len(self._texts)

    def find(self, searches: Sequence[Search]) -> list[list[str]]:
        holding = {group: set().union(*map(self._holding, group)) for group in {g for s in searches for g in s}}
        return [sorted(set.intersection(*(holding[group] for group in search))) for search in searches]

    def count(self, searches: Sequence[Search]) -> list[int]:
        return [len(found) for found in self.find(searches)]

    def _holding(self, phrase: Phrase) -> set[str]:
        rarest = min((self._postings.get(term, set()) for term in phrase), key=len, default=set())
        wanted = _spaced(phrase)
        return {document_id for document_id in rarest if wanted in self._texts[document_id]}


def _spaced(phrase: Phrase) -> str:
    return f" {' '.join(phrase)} "
