"""What is known about one document before any pipeline reads it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from extraction.records import Document, Query, Span
from extraction.slots import NAME_KINDS, Kind


@dataclass(slots=True, eq=False)
class Token:
    index: int  # Within its sentence, as is `head`.
    start: int
    text: str
    lemma: str  # Lower case.
    tag: str  # Penn Treebank.
    dep: str
    head: int  # The root is its own head.
    ner: str  # spaCy's label, or empty.
    begins_name: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Form(StrEnum):
    NAME = "name"  # Also any literal value: a date, a title.
    PRONOUN = "pronoun"
    NOMINAL = "nominal"  # "the company"


@dataclass(eq=False)
class Entity:
    """A person or organisation, with all its mentions in the document."""

    kind: Kind
    name: str
    mentions: list["Mention"] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)


@dataclass(eq=False)
class Mention:
    sentence: "Sentence" = field(repr=False)
    first: int  # Token indexes within the sentence, `stop` exclusive.
    stop: int
    kind: Kind
    text: str
    value: str  # The text, or for a date its normal form.
    form: Form = Form.NAME
    entity: Entity | None = field(default=None, repr=False)  # Set for every PER and ORG mention.
    source: str = ""  # What found it: the tagger, a word list, a rule.

    @property
    def tokens(self) -> list[Token]:
        return self.sentence.tokens[self.first : self.stop]

    @property
    def span(self) -> Span:
        return Span(self.sentence.tokens[self.first].start, self.sentence.tokens[self.stop - 1].end)

    @property
    def head(self) -> Token:
        """The last token whose own head lies outside the mention."""
        tokens = self.tokens
        return next(
            (t for t in reversed(tokens) if not self.first <= t.head < self.stop or t.head == t.index), tokens[-1]
        )


@dataclass(eq=False)
class Sentence:
    index: int
    tokens: list[Token]
    mentions: list[Mention] = field(default_factory=list)  # In order, never overlapping.

    @property
    def span(self) -> Span:
        return Span(self.tokens[0].start, self.tokens[-1].end)

    def pairs(self) -> Iterator[tuple[Mention, Mention]]:
        """Yield each mention of a person or organisation with every other mention."""
        for subject in self.mentions:
            if subject.kind in NAME_KINDS:
                yield from ((subject, value) for value in self.mentions if value is not subject)


@dataclass(eq=False)
class Analysis:
    document: Document
    sentences: list[Sentence]
    entities: list[Entity]
