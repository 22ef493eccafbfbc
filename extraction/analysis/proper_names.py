"""Where the names of a sentence begin and end."""

from collections.abc import Iterator
from typing import NamedTuple

from extraction.analysis.finder import Finder
from extraction.slots import Kind
from extraction.values.places import nationalities
from extraction.words import words

_NAME_LABELS = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "LANGUAGE", "WORK_OF_ART", "EVENT", "PRODUCT", "LAW")
_QUOTES = ('"', "“", "”", "'", "‘", "(", ")")


class RawName(NamedTuple):
    """A name whose kind is not yet settled."""

    finder: Finder
    first: int
    stop: int
    label: str
    suggested: Kind | None = None  # By the neural reader.

    @property
    def text(self) -> str:
        return self.finder.text[self.finder.tokens[self.first].start : self.finder.tokens[self.stop - 1].end]


def with_suffix(finder: Finder, stop: int) -> int:
    """Take in ", Inc." or "Jr."."""
    end = stop + (finder.sentence.word(stop) == ",")
    suffix = finder.sentence.word(end).replace(".", "")
    listed = suffix in words("corporate_suffix") or suffix in words("generation")
    trusted = end == stop or suffix in ("inc", "ltd", "llc", "llp", "plc", "jr", "sr")
    return end + 1 if listed and trusted and finder.free(stop, end + 1) and finder.tokens[end].capitalised else stop


def raw_names(finder: Finder) -> Iterator[RawName]:
    """Yield what is left of the tagger's names, and any other run of proper nouns."""
    tokens = finder.tokens
    index = 0
    while index < len(tokens):
        stop = index + 1
        if _can_start(finder, index):
            while length := _continuation(finder, stop, tokens[index].ner):
                stop += length
            while stop - 1 > index and not (tokens[stop - 1].capitalised or tokens[stop - 1].text[0].isdigit()):
                stop -= 1
            stop = with_suffix(finder, stop)
            finder.claim(index, stop)
            yield RawName(finder, index, stop, next((t.ner for t in tokens[index:stop] if t.ner), ""))
        index = stop


def _can_start(finder: Finder, index: int) -> bool:
    token = finder.tokens[index]
    if not finder.free(index, index + 1) or token.text.islower() or not any(map(str.isalpha, token.text)):
        return False
    if token.lower == "the" or (token.lower.rstrip(".") in words("honorific") and token.ner not in ("ORG", "FAC")):
        return False
    return token.ner in _NAME_LABELS or token.tag.startswith("NNP") or (token.lower,) in nationalities()


def _continuation(finder: Finder, index: int, label: str) -> int:
    """How many more tokens belong to the name that has reached this one."""
    tokens, word = finder.tokens, finder.sentence.word
    if not finder.free(index, index + 1):
        return 0
    if label == "PERSON":
        if (
            word(index) in _QUOTES
            and word(index + 2) in _QUOTES
            and _proper(finder, index + 1)
            and _proper(finder, index + 3)
        ):
            return 4
        if word(index) in words("particle") and _proper(finder, index + 1):
            return 2
    if label == "NORP" and word(index) == "-":
        return 0
    if label in _NAME_LABELS and finder.same_tagged_name(index - 1):
        return int(not (label == "PERSON" and word(index) in ("'s", "and", "(", ",")))
    if word(index) == "-" and tokens[index].start == tokens[index - 1].end and _proper(finder, index + 1):
        return 2
    if not _proper(finder, index):
        return 0
    if word(index) in words("organisation_word"):
        return 1
    return int(not tokens[index].ner and label in ("", "PERSON", "ORG") and tokens[index - 1].capitalised)


def _proper(finder: Finder, index: int) -> bool:
    return (
        finder.free(index, index + 1) and finder.tokens[index].capitalised and finder.tokens[index].tag.startswith("NN")
    )
