"""Phrase search over a collection's current documents, with PostgreSQL's full-text index."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
from django.db import connection, transaction

from extraction import records
from extraction.retrieval import AnyOf, Search
from extraction.text import Phrase
from kbpweb.corpus.bulk import batched, copy_rows
from kbpweb.corpus.models import Collection, Document, IndexRow
from kbpweb.corpus.vectors import THINNING, tsquery, tsvectors, within

# A count is exact up to about this. Beyond, it is estimated from a quarter as many matches or more: to 10% or so.
EXACT_UP_TO = 250
# Of the rarer of two phrases. Few of its documents may hold the other too, and a small sample would miss them.
TOGETHER_EXACT_UP_TO = 1_000
# Rows that hold all of a phrase's terms, each of which has to be unpacked to see whether they stand together.
_MOST_CANDIDATES = 25_000
_MOST_REMEMBERED = 10_000  # Phrases, at about 2 kB each.

_ROWS = IndexRow._meta.db_table
_HOLDING = f"""
    SELECT found.* FROM unnest(%s::tsquery[], %s::tsquery[]) WITH ORDINALITY AS searches (loose, exact, position),
    LATERAL (
        SELECT count(*), array_agg(DISTINCT document_id ORDER BY document_id)
            FILTER (WHERE exact IS NULL OR terms @@ exact)
        FROM {_ROWS} WHERE terms @@ loose
    ) found ORDER BY position
"""
# Adding nothing to a vector unpacks it, once for all the searches.
_HOLDING_AMONG = f"""
    WITH chosen AS MATERIALIZED (SELECT document_id, terms || '' AS terms FROM {_ROWS} WHERE document_id = ANY(%s))
    SELECT ARRAY(SELECT DISTINCT document_id FROM chosen WHERE terms @@ search ORDER BY document_id)
    FROM unnest(%s::tsquery[]) WITH ORDINALITY AS searches (search, position) ORDER BY position
"""
_SOME = f"SELECT document_id FROM {_ROWS} WHERE terms @@ %s::tsquery LIMIT %s"
_RANKED = f"""
    SELECT best.* FROM unnest(%s::tsquery[], %s::tsquery[], %s::bigint[])
        WITH ORDINALITY AS searches (search, phrases, foremost, position),
    LATERAL (
        SELECT coalesce(max(total), 0), array_agg(ARRAY[document_id, passages] ORDER BY place) FROM (
            SELECT document_id, count(*) AS passages, count(*) OVER () AS total, row_number() OVER (
                ORDER BY document_id = foremost DESC, sum(ts_rank(terms, phrases)::float8) DESC, document_id DESC
            ) AS place
            FROM {_ROWS} WHERE terms @@ search GROUP BY document_id
        ) ranked WHERE place <= %s
    ) best ORDER BY position
"""

_Pair = tuple[AnyOf, AnyOf]


class Ranking(NamedTuple):
    total: int  # Of the documents that match.
    best: list[list[int]]  # The key of each of the best, with the number of its passages that match.


class _Found(NamedTuple):
    keys: np.ndarray  # Sorted.
    sample: int  # See `vectors.THINNING`.

    @property
    def estimate(self) -> int:
        return len(self.keys) * THINNING**self.sample

    @property
    def rarity(self) -> tuple[bool, int]:
        """An exact count comes first, since a sample may hold none of a rare phrase's documents."""
        return self.sample > 0, self.estimate


@lru_cache(maxsize=1)
def _samples_of(collection_id: int, changed_at: datetime | None) -> dict[AnyOf, _Found]:
    """What this process has looked up in one state of a corpus. The costliest values recur from query to query."""
    return {}


class PostgresIndex:
    """An `extraction.retrieval.Index` of a collection as it is now, so make a new one for each piece of work.

    Common phrases are counted in a fixed random sample of the documents. So the cost of a count does not grow with the
    corpus, and the same corpus always gives the same count.
    """

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self.census = collection.census()
        self._sampled = _samples_of(collection.pk, self.census.changed_at)
        if len(self._sampled) > _MOST_REMEMBERED:
            _samples_of.cache_clear()

    def size(self) -> int:
        return self.census.documents

    def find(self, searches: Sequence[Search]) -> list[list[str]]:
        found = [matches.keys.tolist() for matches in self._matches(searches, exactly=True)]
        ids: dict[int, str] = {}
        for batch in batched({key for keys in found for key in keys}, 10_000):
            ids.update(Document.objects.filter(pk__in=batch).values_list("pk", "external_id"))
        return [sorted(ids[key] for key in keys) for keys in found]

    def count(self, searches: Sequence[Search]) -> list[int]:
        return [min(matches.estimate, self.size()) for matches in self._matches(searches, exactly=False)]

    def rank(self, groups: Sequence[AnyOf], foremost: Sequence[int | None], limit: int) -> list[Ranking]:
        """For each group: its foremost document, then those that hold its phrases most, the newest first in a tie."""
        phrases = [tsquery(group) for group in groups]
        searches = [within(self._collection.pk, query) for query in phrases]
        return [Ranking(total, best or []) for total, best in _search(_RANKED, searches, phrases, foremost, limit)]

    def _matches(self, searches: Sequence[Search], exactly: bool) -> Iterator[_Found]:
        """Start from each search's rarest group. Groups meet here and not in SQL, as a document may have many rows."""
        new = {group for search in searches for group in search} - self._sampled.keys()
        self._sampled |= self._sample(new, EXACT_UP_TO)
        rarest = [min(search, key=lambda group: self._sampled[group].rarity) for search in searches]
        closer = {start for search, start in zip(searches, rarest, strict=True) if exactly or len(search) > 1}
        starts = {group: self._sampled[group] for group in closer}
        rough = [group for group, found in starts.items() if found.sample]
        starts |= self._whole(rough) if exactly else self._sample(rough, TOGETHER_EXACT_UP_TO)
        partners = {(start, group) for search, start in zip(searches, rarest, strict=True) for group in search}
        holding = self._meet(starts, {(start, group) for start, group in partners if group != start})
        for search, start in zip(searches, rarest, strict=True):
            found = (starts if exactly or len(search) > 1 else self._sampled)[start]
            keys = reduce(_common, (holding[start, group] for group in search if group != start), found.keys)
            yield _Found(keys, found.sample)

    def _meet(self, starts: dict[AnyOf, _Found], pairs: set[_Pair]) -> dict[_Pair, np.ndarray]:
        """For each (start, group), return documents that hold the group, among them all of the start's that do."""
        known = {group: found for _, group in pairs if not (found := self._sampled[group]).sample}
        to_test: Counter[AnyOf] = Counter()
        for start, group in pairs:
            to_test[group] += 0 if group in known else len(starts[start].keys)
        # Looking a common name up once can cost less than testing the documents of each of its values.
        known |= self._whole(group for group, count in to_test.items() if count > self._sampled[group].estimate)
        holding = {(start, group): known[group].keys for start, group in pairs if group in known}
        untested = defaultdict(list)
        for start, group in pairs - holding.keys():
            untested[start].append(group)
        for start, groups in untested.items():
            rows = _search(_HOLDING_AMONG, starts[start].keys.tolist(), [tsquery(group) for group in groups])
            for group, (keys,) in zip(groups, rows, strict=True):
                holding[start, group] = np.array(keys, np.int64)
        return holding

    def _whole(self, groups: Iterable[AnyOf]) -> dict[AnyOf, _Found]:
        return {group: found for group, found, _ in self._look_up(dict.fromkeys(groups, 0))}

    def _sample(self, groups: Iterable[AnyOf], most: int) -> dict[AnyOf, _Found]:
        """Look in a small sample first, then in the largest one that should give at most this many matches."""
        smallest = 0
        while self.size() > TOGETHER_EXACT_UP_TO * THINNING**smallest:
            smallest += 1
        wanted, sampled = dict.fromkeys(groups, smallest), {}
        while wanted:
            looked_up, wanted = self._look_up(wanted), {}
            for group, found, candidates in looked_up:
                room = min(most / (len(found.keys) + 1), _MOST_CANDIDATES / (candidates + 1))
                sample = next((s for s in range(found.sample) if THINNING ** (found.sample - s) <= room), None)
                if sample is None:
                    sampled[group] = found
                else:
                    wanted[group] = sample
        return sampled

    def _look_up(self, samples: dict[AnyOf, int]) -> Iterator[tuple[AnyOf, _Found, int]]:
        """Yield each group with what it finds in its sample, and the number of candidates there."""
        for groups in batched(samples, 1_000):
            loose = [within(self._collection.pk, tsquery(group, "&"), samples[group]) for group in groups]
            exact = [tsquery(group) if any(len(phrase) > 1 for phrase in group) else None for group in groups]
            for group, (candidates, keys) in zip(groups, _search(_HOLDING, loose, exact), strict=True):
                yield group, _Found(np.array(keys or (), np.int64), samples[group]), candidates


def some_holding(collection: Collection, phrase: Phrase, limit: int) -> list[int]:
    """Return the document of each of up to this many passages, whichever are found first."""
    return [key for (key,) in _search(_SOME, within(collection.pk, tsquery((phrase,))), limit)]


def index_documents(collection: Collection, documents: Iterable[tuple[int, records.Document]]) -> None:
    """Index each (key, document). Call `settle_index` after the last of them."""
    with connection.cursor() as cursor:
        # New entries are merged into the index far faster in large lots.
        cursor.execute("SET LOCAL gin_pending_list_limit = '64MB'; SET LOCAL work_mem = '64MB'")
    rows = ((key, vector) for key, document in documents for vector in tsvectors(collection.pk, document))
    copy_rows(IndexRow, "document_id, terms", rows)


def settle_index() -> None:
    """Merge new entries, which every search would otherwise read one by one."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT gin_clean_pending_list('index_row_terms')")


def _search(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        # The planner cannot see that a scan would unpack every vector once for each search.
        cursor.execute("SET LOCAL enable_seqscan = off")
        cursor.execute(statement, parameters)
        rows = cursor.fetchall()
        cursor.execute("SET LOCAL enable_seqscan TO DEFAULT")
        return rows


def _common(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    few, many = sorted((a, b), key=len)
    return few[many[np.searchsorted(many, few) % len(many)] == few] if len(few) else few
