"""A long document is read in pieces, and only in those that name a query. That bounds both memory and time."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from extraction.records import Document, Query, Response, Span
from extraction.retrieval import MemoryIndex, retrieve

# In characters. Names and pronouns are resolved within a piece, so even a long article should be one.
LONGEST_PIECE = 100_000
# From the best place for a cut to the worst. The full stop is not one after an initial or a title.
_CUTS = tuple(map(re.compile, (r"\n\s*\n", r"[a-z]{5}[.?!]\s", r"\s")))


@dataclass(frozen=True)
class Piece:
    document: Document  # With only this piece's text.
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.document.text)

    def asks(self, query: Query) -> Query:
        """The query, with its span counted in this piece."""
        if query.span is None or query.document_id != self.document.id:
            return query
        return replace(query, span=self._inner(query.span) if self.start <= query.span.start < self.end else None)

    def holding(self, response: Response) -> Response:
        """A response to the whole text, with its spans counted in this piece."""
        return _with_spans(response, self._inner)

    def placed(self, response: Response) -> Response:
        """A response to this piece, with its spans counted in the whole text."""
        return _with_spans(response, lambda span: Span(span.start + self.start, span.end + self.start))

    def _inner(self, span: Span) -> Span:
        return Span(*(min(max(offset, self.start), self.end) - self.start for offset in span))


def _with_spans(response: Response, move: Callable[[Span], Span]) -> Response:
    value, entity, evidence = map(move, (response.value_span, response.entity_span, response.evidence_span))
    return replace(response, value_span=value, entity_span=entity, evidence_span=evidence)


def pieces_of(document: Document) -> Iterator[Piece]:
    """The cuts depend only on the text, so the parse of a piece serves any query."""
    text, start = document.text, 0
    while len(text) - start > LONGEST_PIECE:
        limit = start + LONGEST_PIECE
        ends = ([match.end() for match in cut.finditer(text, limit - LONGEST_PIECE // 4, limit)] for cut in _CUTS)
        end = next(filter(None, ends), [limit])[-1]
        yield Piece(replace(document, text=text[start:end]), start)
        start = end
    yield Piece(replace(document, text=text[start:]), start)


def pieces_to_read(document: Document, queries: Sequence[Query]) -> Iterator[tuple[Piece, list[Query]]]:
    """Yield pieces, each with the queries that it names. `queries` are those that retrieved the document."""
    for piece in pieces_of(document):
        is_whole = len(piece.document.text) == len(document.text)
        named = queries if is_whole else retrieve(MemoryIndex([piece.document]), queries).get(document.id)
        if named:
            yield piece, [piece.asks(query) for query in named]
