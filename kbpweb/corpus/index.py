"""Phrase search over a collection's current documents, with PostgreSQL's full-text index.

Text is split and folded by `extraction.text`, not by PostgreSQL, so that every index finds the same documents.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import numpy as np
from django.db import connection, transaction
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from extraction.retrieval import AnyOf, Search
from extraction.text import Phrase, stretches
from kbpweb.corpus.bulk import batched, copy_rows
from kbpweb.corpus.models import Collection, Document, IndexRow

# A tsvector silently drops a term's positions after 255, and cannot pass 1 MB.
_MAX_REPEATS = 255
_MAX_TERMS = 2_000
# More terms than a name or a value can have.
_OVERLAP = 128
_SEARCH = f"""
    SELECT (SELECT array_agg(DISTINCT document_id ORDER BY document_id)
            FROM {IndexRow._meta.db_table} WHERE terms @@ search)
    FROM unnest(%s::tsquery[]) WITH ORDINALITY AS searches (search, position) ORDER BY position
"""
_BEST = f"""
    SELECT external_id FROM {Document._meta.db_table} JOIN (
        SELECT document_id, sum(ts_rank(terms, %(search)s::tsquery)) AS rank FROM {IndexRow._meta.db_table}
        WHERE terms @@ %(search)s::tsquery GROUP BY document_id ORDER BY rank DESC, document_id DESC LIMIT %(limit)s
    ) best ON id = document_id
"""


class PostgresIndex:
    """An `extraction.retrieval.Index`. It remembers what it finds, so make a new one for each piece of work."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._holding: dict[AnyOf, np.ndarray] = {}
        self._size: int | None = None

    def size(self) -> int:
        if self._size is None:
            self._size = self._collection.documents.filter(is_current=True).count()
        return self._size

    def find(self, searches: Sequence[Search]) -> list[list[str]]:
        found = [keys.tolist() for keys in self._matches(searches)]
        ids: dict[int, str] = {}
        for batch in batched({key for keys in found for key in keys}, 10_000):
            ids.update(Document.objects.filter(pk__in=batch).values_list("pk", "external_id"))
        return [sorted(ids[key] for key in keys) for keys in found]

    def count(self, searches: Sequence[Search]) -> list[int]:
        return [len(keys) for keys in self._matches(searches)]

    def best(self, group: AnyOf, limit: int) -> list[str]:
        """Return the ids of the documents that hold these phrases most often, the latest imported first in a tie."""
        with connection.cursor() as cursor:
            cursor.execute(_BEST, {"search": _tsquery(self._collection, group), "limit": limit})
            return [row[0] for row in cursor.fetchall()]

    def _matches(self, searches: Sequence[Search]) -> Iterator[np.ndarray]:
        # Groups meet here and not in SQL, because a long document has several rows.
        for groups in batched({group for search in searches for group in search} - self._holding.keys(), 500):
            self._look_up(groups)
        return (reduce(_common, (self._holding[group] for group in search)) for search in searches)

    def _look_up(self, groups: list[AnyOf]) -> None:
        with transaction.atomic(), connection.cursor() as cursor:
            # The planner cannot see that a scan would unpack every vector once for each search.
            cursor.execute("SET LOCAL enable_seqscan = off")
            cursor.execute(_SEARCH, [[_tsquery(self._collection, group) for group in groups]])
            for group, (keys,) in zip(groups, cursor.fetchall(), strict=True):
                self._holding[group] = np.array(keys or (), np.int64)
            cursor.execute("SET LOCAL enable_seqscan TO DEFAULT")


def rows_holding(collection: Collection, phrase: Phrase) -> QuerySet[IndexRow]:
    return IndexRow.objects.filter(RawSQL("terms @@ %s::tsquery", [_tsquery(collection, (phrase,))], BooleanField()))


def index_documents(collection: Collection, texts: Iterable[tuple[int, str]]) -> None:
    """Index each (document key, text). Call `settle_index` after the last of them."""
    with connection.cursor() as cursor:
        # New entries are merged into the index far faster in large lots.
        cursor.execute("SET LOCAL gin_pending_list_limit = '64MB'; SET LOCAL work_mem = '64MB'")
    marker = _marker(collection)
    rows = ((key, f"{marker} {vector}") for key, text in texts for vector in _vectors(_windows(text)))
    copy_rows(IndexRow, "document_id, terms", rows)


def settle_index() -> None:
    """Merge new entries, which every search would otherwise read one by one."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT gin_clean_pending_list('index_row_terms')")


def _windows(text: str) -> list[Phrase]:
    step = _MAX_REPEATS - _OVERLAP
    return [
        stretch[start : start + _MAX_REPEATS]
        for stretch in stretches(text)
        for start in range(0, max(1, len(stretch) - _OVERLAP), step)
    ]


def _vectors(windows: list[Phrase]) -> Iterator[str]:
    if sum(map(len, windows)) <= _MAX_TERMS:
        # The empty term after each window leaves a gap that no phrase crosses.
        terms = [term for window in windows for term in (*window, "")]
        if len(windows) <= 1 or max(Counter(terms).values()) <= _MAX_REPEATS:
            yield _quoted(" ".join([f"\0{term}\0:{position}" for position, term in enumerate(terms, 1) if term]))
            return
    middle = len(windows) // 2
    yield from _vectors(windows[:middle])
    yield from _vectors(windows[middle:])


def _tsquery(collection: Collection, group: AnyOf) -> str:
    phrases = [" <-> ".join(f"\0{term}\0" for term in phrase) for phrase in group if phrase]
    return f"{_marker(collection)} & ({_quoted(' | '.join(phrases))})" if phrases else "'#'"


def _quoted(text: str) -> str:
    """Escape terms that stand between NULs, which no term holds, and turn those into quotes."""
    return text.replace("\\", "\\\\").replace("'", "''").replace("\0", "'")


def _marker(collection: Collection) -> str:
    """A term that all of a collection's rows have and no text can, so that the index itself keeps others out."""
    return f"'#{collection.pk}'"


def _common(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    few, many = sorted((a, b), key=len)
    return few[many[np.searchsorted(many, few) % len(many)] == few] if len(few) else few
