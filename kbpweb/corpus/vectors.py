"""Documents as PostgreSQL's tsvectors, and phrases as its tsqueries.

Text is split and folded by `extraction.text`, not by PostgreSQL, so that every index finds the same documents.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator

from extraction.records import Document
from extraction.retrieval import AnyOf
from extraction.text import Phrase, stretches

# Sample 0 is a whole collection, and each further one is this many times smaller than the one that it is drawn from.
THINNING = 4
_SMALLEST_SAMPLE = 10
# A tsvector silently drops a term's positions after 255, and cannot pass 1 MB.
_MAX_REPEATS = 255
_MAX_TERMS = 2_000
# More terms than a name or a value can have.
_OVERLAP = 128
_NOTHING = "'#'"


def tsvectors(collection_id: int, document: Document) -> Iterator[str]:
    """A long document has several. Each is marked with the samples that the document is in."""
    lot = int.from_bytes(hashlib.blake2b(document.id.encode(), digest_size=8).digest())
    samples = (sample for sample in range(_SMALLEST_SAMPLE + 1) if lot % THINNING**sample == 0)
    markers = " ".join(_marker(collection_id, sample) for sample in samples)
    return (f"{markers} {vector}" for vector in _vectors(_windows(document.text)))


def tsquery(group: AnyOf, joint: str = "<->") -> str:
    """Match any of the phrases. With the joint "&", a phrase's terms may stand anywhere."""
    phrases = [f" {joint} ".join(f"\0{term}\0" for term in phrase) for phrase in group if phrase]
    return _quoted(" | ".join(phrases)) or _NOTHING


def within(collection_id: int, query: str, sample: int = 0) -> str:
    return f"{_marker(collection_id, sample)} & ({query})"


def _marker(collection_id: int, sample: int) -> str:
    """A term that no text can have, so that the index itself keeps other rows out."""
    return f"'#{collection_id}/{sample}'"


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


def _quoted(text: str) -> str:
    """Escape terms that stand between NULs, which no term holds, and turn those into quotes."""
    return text.replace("\\", "\\\\").replace("'", "''").replace("\0", "'")
