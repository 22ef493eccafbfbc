"""The one way in which text and names are split and folded for matching."""

import re
import unicodedata
from functools import lru_cache

Phrase = tuple[str, ...]

MAX_TERM_LENGTH = 100
_MARKS = "\u0300-\u036f"
_WORD = rf"[^\W_]+(?:[{_MARKS}]+[^\W_]*)*"
# A dotted acronym is one term, so that "U.S." and "US" match.
_TERM = re.compile(rf"(?:[^\W\d_]\.){{2,}}|{_WORD}")
_ASCII_TERM = re.compile(r"(?:[a-z]\.){2,}|[a-z0-9]+")
_DROPPED = re.compile(rf"[.{_MARKS}]")
# A full stop after a short capitalised word may be an abbreviation inside a name: "St. Olaf", "John F. Kennedy".
_BREAK = re.compile(r"[.;?\n](?:(?<=[a-z]{5}\.)\s|(?<=[;?])\s|(?<=\n)\s*\n)")


@lru_cache(maxsize=200_000)
def _fold(word: str) -> str:
    return _DROPPED.sub("", unicodedata.normalize("NFKD", word).casefold()).replace(" ", "")[:MAX_TERM_LENGTH]


def terms(text: str) -> Phrase:
    """Split into words, without case, accents or punctuation."""
    if text.isascii():  # The same result, in a third of the time.
        return tuple([word.replace(".", "")[:MAX_TERM_LENGTH] for word in _ASCII_TERM.findall(text.lower())])
    return tuple(filter(None, map(_fold, _TERM.findall(text))))


def located_terms(text: str) -> list[tuple[str, int, int]]:
    """Return each term with its offsets."""
    return [(term, *match.span()) for match in _TERM.finditer(text) if (term := _fold(match[0]))]


def stretches(text: str) -> list[Phrase]:
    """Return the runs of terms that an index stores. A phrase never matches across two of them."""
    return [stretch for part in _BREAK.split(text) if (stretch := terms(part))]
