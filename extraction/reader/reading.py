"""What the reader returns: plain data, with spans in the text that it was given."""

from dataclasses import dataclass
from typing import NamedTuple

from extraction.reader.candidates import Layer
from extraction.reader.labels import Head
from extraction.records import Span
from extraction.slots import Kind


class Mention(NamedTuple):
    span: Span
    kind: Kind | None  # None is any other name: a film, a war, a river.
    probability: float  # That a tagger marks these words. 1 for a pronoun; a hint's may be near 0.
    kind_probability: float
    layer: Layer


class Link(NamedTuple):
    """A name that a mention may refer to. One mention's links are alternatives, so they sum to at most 1."""

    mention: Span
    antecedent: Span
    probability: float


class Relation(NamedTuple):
    subject: Span
    object: Span
    slot: str  # In the head's own terms.
    head: Head
    probability: float


@dataclass(frozen=True)
class Reading:
    """Each list is in the order of the text. Every span in a link or relation is that of a mention."""

    mentions: list[Mention]
    links: list[Link]
    relations: list[Relation]
