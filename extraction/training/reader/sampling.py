"""One epoch's batches: texts drawn by weight, surnames swapped, windows sorted by length."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from extraction.reader.candidates import Candidate, Layer
from extraction.reader.labels import Head
from extraction.reader.tokens import Pieces, Splitter, windows
from extraction.records import Span
from extraction.slots import Kind
from extraction.training.reader.corpora import Text

BATCH_PIECES = 1024
_LONGEST_WINDOW = 510
# Times an epoch, by the start of the id. News is scarce, and the fictional pieces hold most of the rare slots.
_REPEATS = {"NEWS": 1.4, "MADE": 2.0, "WIKI": 1.3, "WEB_": 0.9}
_EMPTY_WINDOWS_KEPT = 0.35
_SWAPPED = 0.5
_SURNAME = re.compile(r"(?<= )[A-Z][a-z]{3,}$")


@dataclass
class Example:
    text: Text
    pieces: Pieces
    gold: dict[int, Candidate]  # The text's mentions that lie in this window, by their index.


def batches(texts: list[Text], splitter: Splitter, random: Random) -> list[list[Example]]:
    surnames = sorted({name for text in texts for name in _surnames(text)})
    examples: list[Example] = []
    for text in texts:
        for _ in range(int(_REPEATS.get(text.id[:4], 1) + random.random())):
            swaps = {name: random.choice(surnames) for name in _surnames(text)} if random.random() < _SWAPPED else {}
            examples += _examples(swap_words(text, swaps), splitter, random)
    examples.sort(key=lambda example: len(example.pieces) + 4 * random.random())
    result: list[list[Example]] = [[]]
    for example in examples:
        if (len(result[-1]) + 0.5) * (len(example.pieces) + 2) > BATCH_PIECES:
            result.append([])
        result[-1].append(example)
    random.shuffle(result)
    return result


def _surnames(text: Text) -> list[str]:
    """Given names are left alone, since they tell "he" from "she"."""
    people = (m.span.cut(text.text) for m in text.mentions if m.kinds == {Kind.PER} and m.layer == Layer.NAME)
    return sorted({match[0] for name in people if (match := _SURNAME.search(name))})


def swap_words(text: Text, swaps: dict[str, str]) -> Text:
    """Replace whole words throughout, and move every span to match."""
    if not swaps:
        return text
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, swaps))})\b")
    ends, shifts = [], [0]
    for match in pattern.finditer(text.text):
        ends.append(match.end())
        shifts.append(shifts[-1] + len(swaps[match[0]]) - len(match[0]))

    def move(span: Span) -> Span:
        return Span(*(offset + shifts[bisect_right(ends, offset)] for offset in span))

    return replace(
        text,
        text=pattern.sub(lambda match: swaps[match[0]], text.text),
        sentences=list(map(move, text.sentences)),
        mentions=[replace(mention, span=move(mention.span)) for mention in text.mentions],
    )


def _examples(text: Text, splitter: Splitter, random: Random) -> Iterator[Example]:
    pieces = splitter.split(text.text, text.sentences)
    size = random.randint(140, 360) if text.head == Head.SLOTS else _LONGEST_WINDOW
    located = [(number, pieces.covering(mention.span), mention.layer) for number, mention in enumerate(text.mentions)]
    for part in windows(pieces, size, overlap=0):
        gold = {
            number: Candidate(bounds[0] - part.start, bounds[1] - part.start, layer)
            for number, bounds, layer in located
            if bounds and part.start <= bounds[0] and bounds[1] < part.stop
        }
        has_facts = any(s.required and s.subject in gold for s in text.statements)
        if has_facts or text.head == Head.KNOWLEDGENET or random.random() < _EMPTY_WINDOWS_KEPT:
            yield Example(text, pieces[part], gold)
