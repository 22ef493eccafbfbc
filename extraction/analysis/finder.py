"""The shared bookkeeping of the rules that find mentions."""

from collections.abc import Iterator
from functools import cache

from extraction.analysis.model import Mention, Sentence, mention_of
from extraction.slots import Kind
from extraction.words import words


class Finder:
    """One sentence, and which of its tokens are claimed. The first rule to claim a token keeps it."""

    def __init__(self, text: str, sentence: Sentence) -> None:
        self.text, self.sentence, self.tokens = text, sentence, sentence.tokens
        self.words = [token.lower for token in sentence.tokens]
        self._claimed = [False] * len(sentence.tokens)

    def copy(self) -> "Finder":
        """Another sentence with the same tokens, and with mentions of its own where this one has them."""
        twin = Finder(self.text, Sentence(self.sentence.index, self.tokens))
        for mention in self.sentence.mentions:
            twin.add(mention.first, mention.stop, mention.kind, mention.source, mention.value)
        return twin

    def free(self, first: int, stop: int) -> bool:
        return 0 <= first < stop <= len(self._claimed) and not any(self._claimed[first:stop])

    def claim(self, first: int, stop: int) -> None:
        self._claimed[first:stop] = [True] * (stop - first)

    def add(self, first: int, stop: int, kind: Kind, source: str, value: str | None = None) -> Mention:
        mention = mention_of(self.text, self.sentence, first, stop, kind, source)
        mention.value = value or mention.value
        self.claim(first, stop)
        self.sentence.mentions.append(mention)
        return mention

    def listed(self, *lists: str, plurals: bool = False) -> Iterator[tuple[int, int]]:
        """Yield the longest unclaimed phrase from the word lists at each position."""
        phrases = _phrases(lists)
        forms = self.words
        if plurals:
            forms = [t.lower.removesuffix("s") if t.tag.endswith("S") else t.lower for t in self.tokens]
        if phrases.keys().isdisjoint(forms):
            return
        for first, form in enumerate(forms):
            for phrase in phrases.get(form, ()):
                stop = first + len(phrase)
                if tuple(forms[first:stop]) == phrase and self.free(first, stop):
                    yield first, stop
                    break

    def with_modifiers(self, first: int, modifiers: str) -> int:
        while self.free(first - 1, first) and self.words[first - 1] in words(modifiers):
            first -= 1
        return first + (self.words[first] == "'s")

    def same_tagged_name(self, left: int) -> bool:
        """Whether the tagger put this token and the next into one name."""
        return (
            0 <= left < len(self.tokens) - 1
            and bool(self.tokens[left + 1].ner)
            and not self.tokens[left + 1].begins_name
        )


@cache
def _phrases(lists: tuple[str, ...]) -> dict[str, list[tuple[str, ...]]]:
    entries = {tuple(entry.replace("'s", " 's").split()) for name in lists for entry in words(name)}
    by_first_word: dict[str, list[tuple[str, ...]]] = {}
    for phrase in sorted(filter(None, entries), key=len, reverse=True):
        by_first_word.setdefault(phrase[0], []).append(phrase)
    return by_first_word
