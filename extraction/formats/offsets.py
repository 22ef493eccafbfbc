"""The map between a document's stored text and its raw form, in which TAC counts offsets."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from operator import itemgetter

from extraction.records import Span

# One [start in the text, raw start, raw end] for each stretch that was copied or replaced, in order.
# It is plain JSON, and empty when the text is the raw form.
OffsetMap = Sequence[Sequence[int]]


def rewrite(raw: str, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> tuple[str, OffsetMap]:
    """Do what `pattern.sub(replace, raw)` does, and map the result back to `raw`."""
    pieces: list[str] = []
    stretches: list[list[int]] = []
    length = position = 0

    def add(piece: str, start: int, end: int) -> None:
        nonlocal length
        if piece:
            pieces.append(piece)
            stretches.append([length, start, end])
            length += len(piece)

    for match in pattern.finditer(raw):
        add(raw[position : match.start()], position, match.start())
        add(replace(match), *match.span())
        position = match.end()
    add(raw[position:], position, len(raw))
    return "".join(pieces), stretches if position else []


def to_raw(offsets: OffsetMap, span: Span) -> Span:
    """Return where a span of the text lies in the raw document."""
    if not offsets or span.start == span.end:
        return span
    start, raw_start, raw_end = offsets[max(0, bisect_right(offsets, span.start, key=itemgetter(0)) - 1)]
    first = min(raw_start + span.start - start, raw_end - 1)
    following = max(1, bisect_right(offsets, span.end - 1, key=itemgetter(0)))
    start, raw_start, raw_end = offsets[following - 1]
    if following < len(offsets) and span.end == offsets[following][0]:
        return Span(first, raw_end)  # All of "&amp;", not just its first character.
    return Span(first, min(raw_start + span.end - start, raw_end))


def from_raw(offsets: OffsetMap, span: Span) -> Span:
    """Return where a span of the raw document lies in the text. A span of markup alone comes back empty."""
    return Span(*(_text_position(offsets, position) for position in span)) if offsets else span


def _text_position(offsets: OffsetMap, raw_position: int) -> int:
    following = bisect_right(offsets, raw_position, key=itemgetter(1))
    if following == 0:
        return 0
    start, raw_start, raw_end = offsets[following - 1]
    position = start + min(raw_position, raw_end) - raw_start
    if following == len(offsets):
        return position
    return offsets[following][0] if raw_position >= raw_end else min(position, offsets[following][0])
