"""What goes into extraction and what comes out. Offsets count code points, end exclusive."""

import datetime
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.slots import Kind

Features = dict[str, float]

NEARBY = 2  # The most sentences by which the two ends of one piece of evidence may be apart.


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def cut(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    title: str = ""
    date: datetime.date | None = None
    url: str = ""
    genre: str = ""  # "news", "web", "forum", or empty when the source does not say


@dataclass(frozen=True)
class Query:
    id: str
    name: str
    type: Kind
    aliases: tuple[str, ...] = ()
    document_id: str = ""  # A document that names this entity, and so tells it from its namesakes.
    span: Span | None = None  # Where that document names it.
    node_id: str = ""  # Its id in the reference KB.
    ignore: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Fact:
    """A known fact: a row of a reference KB, or a confirmed fill."""

    name: str
    type: Kind
    slot: str
    value: str
    node_id: str = ""


@dataclass
class Response:
    """One pipeline's proposal for one slot of one query."""

    query_id: str
    slot: str
    value: str  # As shown and exported: the fullest name in the document, or a date as YYYY-MM-DD.
    document_id: str
    value_span: Span
    entity_span: Span
    evidence_span: Span  # The value's sentence, reaching to the entity's if that is another one nearby.
    pipeline: str
    score: float = 1.0  # The pipeline's own opinion, if it has one. Not a confidence.
    features: Features = field(default_factory=dict, repr=False)
