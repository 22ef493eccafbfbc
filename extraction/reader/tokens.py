"""Text as word pieces, and its division into windows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from extraction.records import Span

PRONOUNS = frozenset(
    {"he", "him", "his", "she", "her", "it", "its", "they", "them", "their"}
    | {"i", "me", "my", "we", "us", "our", "who", "whom", "whose", "which"}
)
CASES = LOWER, CAPITALISED, UPPER, DIGIT = range(4)
SHAPES = 3 * len(CASES)  # A word follows the last one directly, after a space, or on a new line.
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\xad])+|[^\s\ud800-\udfff]")  # The tokeniser refuses lone surrogates.


def is_pronoun(word: str) -> bool:
    return word.lower() in PRONOUNS and (len(word) == 1 or not word.isupper())  # Not "US", "IT" or "WHO".


@dataclass(frozen=True)
class Pieces:
    """Parallel arrays, with one element for each word piece."""

    ids: np.ndarray
    shapes: np.ndarray  # The encoder is uncased, so it is told case and spacing apart from the piece.
    starts: np.ndarray  # Of the whole word, as are `ends` and `shapes`.
    ends: np.ndarray
    begins_word: np.ndarray
    pronoun: np.ndarray
    sentence: np.ndarray

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, part: slice) -> "Pieces":
        return Pieces(*(array[part] for array in vars(self).values()))

    def covering(self, span: Span) -> tuple[int, int] | None:
        """Return the first and last piece of a span, unless it has none."""
        first = int(self.ends.searchsorted(span.start, "right"))
        last = int(self.starts.searchsorted(span.end, "left")) - 1
        return (first, last) if first <= last and span.start < span.end else None

    def span(self, first: int, last: int) -> Span:
        return Span(int(self.starts[first]), int(self.ends[last]))


class Splitter:
    """Tokenizers gives no offsets, so words are found here and split one at a time."""

    def __init__(self, tokenizer_json: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json).compile()
        self._opening, self._closing = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]"))
        self._describe = lru_cache(maxsize=50_000)(self._describe_word)

    def _describe_word(self, word: str) -> tuple[list[int], int, bool]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids, _case(word), is_pronoun(word)

    def split(self, text: str, sentences: Sequence[Span]) -> Pieces:
        """Return the pieces of these sentences. Any other text is left out."""
        ids: list[int] = []
        words = []
        previous = 0
        for number, sentence in enumerate(sorted(sentences)):
            for match in _WORD.finditer(text, max(sentence.start, previous), sentence.end):
                word_ids, case, pronoun = self._describe(match[0])
                if word_ids:
                    start, end = match.span()
                    spacing = 0 if start == previous else 2 if "\n" in text[previous:start] else 1
                    words.append((len(word_ids), len(ids), case + len(CASES) * spacing, start, end, pronoun, number))
                    ids += word_ids
                    previous = end
        table = np.array(words, np.int64).reshape(-1, 7)
        firsts, shapes, starts, ends, pronouns, numbers = table[:, 1:].repeat(table[:, 0], axis=0).T.copy()
        begins_word = firsts == np.arange(len(ids))
        return Pieces(np.array(ids, np.int64), shapes, starts, ends, begins_word, pronouns > 0, numbers)

    def inputs(self, pieces: Pieces) -> np.ndarray:
        """Return what the encoder takes: a row of ids and a row of shapes, between [CLS] and [SEP]."""
        return np.hstack([[[self._opening], [0]], [pieces.ids, pieces.shapes], [[self._closing], [0]]])


def _case(word: str) -> int:
    if word[0].isupper():
        return UPPER if len(word) > 1 and word.isupper() else CAPITALISED
    return DIGIT if word[0].isdigit() else LOWER


def windows(pieces: Pieces, size: int, overlap: int) -> Iterator[slice]:
    """Cover every piece with windows of whole sentences, each repeating up to `overlap` pieces of the one before.

    A sentence longer than a window is itself read in overlapping parts.
    """
    breaks = np.flatnonzero(np.diff(pieces.sentence)) + 1
    start = stop = 0
    while stop < len(pieces):
        if len(pieces) - start <= size:
            yield slice(start, len(pieces))
            return
        if len(ends := breaks[(breaks > stop) & (breaks <= start + size)]):
            stop = int(ends[-1])
            yield slice(start, stop)
            following = np.append(breaks[breaks > stop], len(pieces))[0]
            earliest = min(stop, max(stop - overlap, following - size))
            start = int(breaks[breaks >= earliest][0])
        else:
            stop = start + size
            yield slice(start, stop)
            start = stop - overlap
