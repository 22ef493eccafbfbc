"""Lets the neural reader correct the mentions that the tagger and the word lists found."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from extraction.analysis.finder import Finder
from extraction.analysis.model import Analysis, Form, Sentence
from extraction.analysis.proper_names import RawName
from extraction.reader.reading import Mention, Reading
from extraction.records import Span
from extraction.slots import NAME_KINDS, PLACE_KINDS, Kind

_SURE = 0.5
_NAMED = NAME_KINDS | PLACE_KINDS | {Kind.NATIONALITY}
_PHRASED = (Kind.TITLE, Kind.CHARGE, Kind.CAUSE, Kind.RELIGION, Kind.IDEOLOGY)


def hints_from(sentences: Iterable[Sentence]) -> list[Span]:
    """The mentions that the reader should consider even if it would not find them. It knows pronouns itself."""
    return [m.span for sentence in sentences for m in sentence.mentions if m.form != Form.PRONOUN]


class ReaderMentions:
    def __init__(self, reading: Reading, first_pass: Analysis) -> None:
        self.reading = reading
        hints = set(hints_from(first_pass.sentences))
        self._by_sentence: dict[int, list[Mention]] = defaultdict(list)
        # Where the reader cuts a mention differently from a hint, its own cut comes first.
        for mention in sorted(reading.mentions, key=lambda mention: mention.span in hints):
            if mention.probability >= _SURE and mention.kind_probability >= _SURE:
                self._by_sentence[first_pass.sentence_at(mention.span.start).index].append(mention)

    def add_phrases(self, finder: Finder) -> None:
        names = [m.span for m in self._by_sentence[finder.sentence.index] if m.kind in _NAMED]
        for first, stop, mention in self._unclaimed(finder, _PHRASED):
            if mention.kind and not any(mention.span.overlaps(name) for name in names):
                finder.add(first, stop, mention.kind, "reader")

    def names(self, finder: Finder) -> Iterator[RawName]:
        for first, stop, mention in self._unclaimed(finder, _NAMED):
            words = finder.tokens[first:stop]
            if mention.kind == Kind.NATIONALITY and "-" in finder.words[first:stop]:
                continue  # "Cuban-American" is two origins.
            if any(token.capitalised for token in words) and not (len(words) == 1 and words[0].tag.startswith("PRP")):
                first += finder.words[first] == "the" and stop - first > 1
                stop -= finder.words[stop - 1] in ("'s", "'") and stop - first > 1
                if not (stop - first == 1 and finder.tokens[first].text.islower()):
                    finder.claim(first, stop)
                    yield RawName(finder, first, stop, "reader", mention.kind)

    def _unclaimed(self, finder: Finder, kinds: Collection[Kind]) -> Iterator[tuple[int, int, Mention]]:
        for mention in self._by_sentence[finder.sentence.index]:
            first, stop = finder.sentence.covering(mention.span)
            if mention.kind in kinds and finder.free(first, stop):
                yield first, stop, mention
