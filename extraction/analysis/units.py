"""A sentence as patterns see it: words, with each mention as one `word/KIND` unit."""

from functools import lru_cache

from extraction.analysis.model import Form, Mention, Sentence
from extraction.slots import PLACE_KINDS, Kind
from extraction.text import terms
from extraction.words import words

_POSSESSIVES = ("PRP$",)
_SPELLINGS = {"–": "-", "—": "-", "−": "-", "--": "-", "“": '"', "”": '"', "‘": '"', "[": "(", "]": ")", "'": "'s"}


def label(mention: Mention) -> str:
    """The mention's kind, made finer where patterns need it."""
    return _label(mention.kind, mention.referent)


@lru_cache(maxsize=50_000)
def _label(kind: Kind, referent: str) -> str:
    if kind == Kind.TITLE:
        title = referent.lower().split()
        return "LEADER" if any(" ".join(title[start:]) in words("leader") for start in range(len(title))) else "TITLE"
    return "SCHOOL" if kind == Kind.ORG and not words("school").isdisjoint(terms(referent)) else kind


def mention_unit(mention: Mention) -> str:
    word = plain(mention.value.lower().split()[-1]) if mention.kind in (Kind.TITLE, Kind.CAUSE, Kind.CHARGE) else "_"
    return f"{word}/{label(mention)}"


def plain(word: str) -> str:
    return _SPELLINGS.get(word, word).replace("/", "-")


@lru_cache(maxsize=50_000)
def general(unit: str) -> str:
    """A unit without the words of its mention, for patterns that are learnt."""
    word, _, kind = unit.partition("/")
    if word in ("founder", "co-founder", "owner"):
        return word
    return "PLACE" if kind in PLACE_KINDS else kind or word


class Units:
    def __init__(self, sentence: Sentence) -> None:
        self.units: list[str] = []
        self.position: dict[Mention, int] = {}
        starting = {mention.first: mention for mention in sentence.mentions}
        index = 0
        while index < len(sentence.tokens):
            token = sentence.tokens[index]
            if mention := starting.get(index):
                self.position[mention] = len(self.units)
                self.units.append(mention_unit(mention))
                if mention.form == Form.PRONOUN and token.tag in _POSSESSIVES:  # So "his" reads as "he 's".
                    self.units.append("'s")
            else:
                self.units.append(plain(token.lower))
            index = mention.stop if mention else index + 1

    def around(self, a: Mention, b: Mention) -> tuple[list[str], list[str], list[str]]:
        """The units before, between and after two mentions."""
        left, right = sorted((self.position[a], self.position[b]))
        return self.units[:left], self.units[left + 1 : right], self.units[right + 1 :]
