"""What is known about one document before any pipeline reads it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeVar

from extraction.reader.reading import Reading
from extraction.records import Document, Query, Span
from extraction.slots import NAME_KINDS, Kind

View = TypeVar("View")


@dataclass(slots=True, eq=False)
class Token:
    index: int  # Within its sentence, as is `head`.
    start: int
    text: str
    lemma: str  # Lower case.
    tag: str  # Penn Treebank.
    dep: str
    head: int  # The root is its own head.
    ner: str = ""  # spaCy's label, or empty.
    begins_name: bool = False
    margin: float = 0.0  # Log probability of the tagger's name here, less that of the next most likely reading.
    lower: str = field(init=False)

    def __post_init__(self) -> None:
        self.lower = self.text.lower().replace("’", "'")

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def capitalised(self) -> bool:
        return self.text[0].isupper()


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
    gender: str = ""  # "male", "female", or empty while unknown.

    @property
    def names(self) -> list["Mention"]:
        return [mention for mention in self.mentions if mention.form == Form.NAME]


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
    link: str = ""  # How it was joined to its entity.

    @property
    def tokens(self) -> list[Token]:
        return self.sentence.tokens[self.first : self.stop]

    def distance(self, other: "Mention") -> tuple[int, int]:
        """In sentences, then in characters."""
        return abs(self.sentence.index - other.sentence.index), abs(self.span.start - other.span.start)

    @property
    def referent(self) -> str:
        """The entity's name, or else the value."""
        return self.entity.name if self.entity else self.value

    @property
    def is_queried(self) -> bool:
        return bool(self.entity and self.entity.queries)

    @cached_property
    def span(self) -> Span:
        return Span(self.sentence.tokens[self.first].start, self.sentence.tokens[self.stop - 1].end)

    @cached_property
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
    views: dict[type, Any] = field(default_factory=dict, repr=False)

    def view(self, kind: type[View]) -> View:
        """A structure derived from the finished sentence, built once and shared by all who ask."""
        if kind not in self.views:
            self.views[kind] = kind(self)  # type: ignore[call-arg]
        return self.views[kind]

    @cached_property
    def span(self) -> Span:
        return Span(self.tokens[0].start, self.tokens[-1].end)

    def word(self, index: int) -> str:
        """A token in lower case, or nothing beyond either end."""
        return self.tokens[index].lower if 0 <= index < len(self.tokens) else ""

    def covering(self, span: Span) -> tuple[int, int]:
        """The range of tokens that a span touches."""
        first = bisect_right(self.tokens, span.start, key=lambda token: token.end)
        return first, bisect_left(self.tokens, span.end, key=lambda token: token.start)

    def pairs(self) -> Iterator[tuple[Mention, Mention]]:
        """Yield each mention of a person or organisation with every other mention."""
        for subject in self.mentions:
            if subject.kind in NAME_KINDS:
                yield from ((subject, value) for value in self.mentions if value is not subject)


@dataclass(eq=False)
class Analysis:
    document: Document
    sentences: list[Sentence]
    entities: list[Entity] = field(default_factory=list)
    reading: Reading | None = None  # What the neural reader found, if it was asked.

    def pairs(self) -> Iterator[tuple[Mention, Mention]]:
        """Yield the pairs of mentions in one sentence of which at least one is a query's."""
        for sentence in self.sentences:
            if any(mention.is_queried for mention in sentence.mentions):
                yield from (pair for pair in sentence.pairs() if pair[0].is_queried or pair[1].is_queried)

    def sentence_at(self, offset: int) -> Sentence:
        return self.sentences[max(bisect_right(self._starts, offset) - 1, 0)]

    @cached_property
    def _starts(self) -> list[int]:
        return [sentence.span.start for sentence in self.sentences]


def mention_of(text: str, sentence: Sentence, first: int, stop: int, kind: Kind, source: str) -> Mention:
    written = " ".join(text[sentence.tokens[first].start : sentence.tokens[stop - 1].end].split())
    return Mention(sentence, first, stop, kind, written, written, source=source)
