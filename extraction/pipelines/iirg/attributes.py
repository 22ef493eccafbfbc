"""What the classifiers know of a candidate value (section 2.1 and Table 1)."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from extraction.analysis.model import Mention, Token

Attributes = dict[str, str | float]  # A string is a category, and a number is normally distributed.

START, END = "START", "END"
TOKEN_TYPES: dict[str, Callable[[Token], str]] = {
    "lemma": lambda token: token.lemma,
    "NER": lambda token: token.ner or "O",
    "POS": lambda token: token.tag,
}


class Window(NamedTuple):
    tag: str  # A key of TOKEN_TYPES.
    left: int
    right: int


@cache
def window_names(window: Window, of: str = "value") -> tuple[str, ...]:
    """The names of a window's attributes, in the order of the text."""
    before = (f"before_{distance}" for distance in range(window.left, 0, -1))
    after = (f"after_{distance}" for distance in range(1, window.right + 1))
    return tuple(f"{of}:{window.tag}:{position}" for position in (*before, *after))


def window_attributes(mention: Mention, window: Window, of: str = "value") -> Attributes:
    tokens, read = mention.sentence.tokens, TOKEN_TYPES[window.tag]
    before = [read(token) for token in tokens[max(mention.first - window.left, 0) : mention.first]]
    after = [read(token) for token in tokens[mention.stop : mention.stop + window.right]]
    padded = [START] * (window.left - len(before)) + before + after + [END] * (window.right - len(after))
    return dict(zip(window_names(window, of), padded, strict=True))


def value_attributes(value: Mention, *windows: Window) -> Attributes:
    middle = (value.first + value.stop - 1) / 2
    attributes: Attributes = {"length": value.stop - value.first, "position": middle / len(value.sentence.tokens)}
    for window in windows:
        attributes |= window_attributes(value, window)
    return attributes
