"""Checks an imported response against its document, and finds the spans that it lacks."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from extraction.formats.claims import Claim
from extraction.formats.offsets import OffsetMap, from_raw
from extraction.names import expansions, person_name
from extraction.records import Document, Query, Response, Span
from extraction.slots import SLOTS, Kind
from extraction.text import Phrase, located_terms, terms
from extraction.values.dates import find_dates, read_date, refines
from extraction.values.keys import equivalent, typed_value, value_key
from extraction.values.numbers import NUMBER_WORDS
from extraction.values.places import countries, country_of

_MAX_EVIDENCE = 1000  # TAC's limit on a justification.
_REACH = 400  # How far a sentence is followed on each side of a value.
_SENTENCE_END = re.compile(r"""(?<![A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)[.!?]["”’')]*\s+(?=["“‘']?[A-Z])|\s*\n\s*\n\s*""")
_NUMBER_WORD = f"(?:{'|'.join(sorted(NUMBER_WORDS))})\\b"
_NUMBER = re.compile(rf"\b(?:\d+(?:[,.]\d+)*|{_NUMBER_WORD})(?:[ -]{_NUMBER_WORD})*", re.IGNORECASE)


class Flag(StrEnum):
    OFFSETS_WRONG = "the offsets do not match the text"
    QUOTE_NOT_FOUND = "the quotation is not in the document"
    VALUE_OUTSIDE_EVIDENCE = "the value is in the document, but not in the passage cited"
    VALUE_NOT_FOUND = "the value is not in the document"


class Grounded(NamedTuple):
    response: Response  # Its value span is empty if the value is not found, and its entity span if the name is not.
    flags: tuple[Flag, ...]


def ground(claim: Claim, document: Document, query: Query, pipeline: str, raw_offsets: OffsetMap = ()) -> Grounded:
    """Raise ValueError, with the reason, if the query or the slot cannot take this claim at all."""
    if SLOTS[claim.slot].entity_type != query.type:
        raise ValueError(f"{claim.slot} is not a slot of {query.name}, whose type is {query.type}.")
    value, text = typed_value(claim.slot, claim.value, document.date), document.text
    flags: set[Flag] = set()

    def checked(span: Span | None) -> Span | None:
        if span and claim.raw:
            span = from_raw(raw_offsets, span)
        if span and not 0 <= span.start < span.end <= len(text):
            flags.add(Flag.OFFSETS_WRONG)
            return None
        return span

    value_span, entity, cited = checked(claim.value_span), checked(claim.entity_span), checked(claim.evidence_span)
    if claim.quote and not (cited and terms(cited.cut(text)) == terms(claim.quote)):
        quotations = _occurrences(text, claim.quote)
        flags.update([Flag.QUOTE_NOT_FOUND] if not quotations else [Flag.OFFSETS_WRONG] if cited else [])
        cited = _nearest(quotations, [value_span or cited or Span(0, 0)]) or cited
    if not (value_span and _shows(document, value_span, claim.slot, value)):
        flags.update([Flag.OFFSETS_WRONG] if value_span else [])
        found = _value_occurrences(document, claim.slot, value)
        found = [span for span in found if cited and _holds(cited, span)] or found
        value_span = _nearest(found, [near] if (near := value_span or entity) else _mentions(text, query))
    if value_span is None:
        flags.add(Flag.VALUE_NOT_FOUND)
    elif cited and not _holds(cited, value_span):
        flags.add(Flag.VALUE_OUTSIDE_EVIDENCE)
        cited = None

    entity, evidence = surroundings(text, query, value_span, cited, entity)
    spans = (value_span or Span(evidence.start, evidence.start), entity, evidence)
    response = Response(query.id, claim.slot, value, document.id, *spans, pipeline, claim.score)
    return Grounded(response, tuple(flag for flag in Flag if flag in flags))


def surroundings(
    text: str, query: Query, value: Span | None, cited: Span | None = None, entity: Span | None = None
) -> tuple[Span, Span]:
    """Return the entity's mention nearest to a value, empty if its sentence has none, and that sentence."""
    focus = value or entity or next(iter(_mentions(text, query)), Span(0, 0))
    evidence = _evidence(text, cited, focus, entity)
    if not (entity and _holds(evidence, entity)):
        mentions = (
            Span(evidence.start + start, evidence.start + end) for start, end in _mentions(evidence.cut(text), query)
        )
        entity = _nearest([span for span in mentions if not (value and span.overlaps(value))], [focus])
    return entity or Span(evidence.start, evidence.start), evidence


def _evidence(text: str, cited: Span | None, focus: Span, entity: Span | None) -> Span:
    """Return the whole sentences around what was cited, stretched to the entity if it is close."""
    core = cited if cited and cited.end - cited.start <= _MAX_EVIDENCE else focus
    if entity and max(core.end, entity.end) - min(core.start, entity.start) <= _MAX_EVIDENCE:
        core = Span(min(core.start, entity.start), max(core.end, entity.end))
    start, end = max(0, core.start - _REACH), min(len(text), core.end + _REACH)
    for boundary in _SENTENCE_END.finditer(text, start, end):
        if boundary.end() <= core.start:
            start = boundary.end()
        elif boundary.end() >= core.end:
            return Span(start, max(core.end, boundary.start() + len(boundary[0].rstrip())))
    return Span(start, max(core.end, start + len(text[start:end].rstrip())))


def _shows(document: Document, span: Span, slot: str, value: str) -> bool:
    """Whether the span holds the value, perhaps as "Monday" for a date or as a surname for a name given elsewhere."""
    words = span.cut(document.text)
    if words == value:
        return True
    if len(words) > _MAX_EVIDENCE or not (words[0].isalnum() and words == words.strip()):
        return False
    if SLOTS[slot].kinds[0] == Kind.DATE:
        return refines(read_date(words, document.date) or "", value)
    if any(document.text[at - 1 : at + 1].isalnum() for at in span if 0 < at < len(document.text)):
        return False  # It cuts a word in two.
    if value_key(slot, words) == value_key(slot, value):
        return True
    return words[-1].isalnum() and equivalent(slot, words, value) and bool(_occurrences(document.text, value))


def _value_occurrences(document: Document, slot: str, value: str) -> list[Span]:
    text, kinds = document.text, SLOTS[slot].kinds
    if kinds[0] == Kind.DATE:
        return [span for span, date in _dates(text, document.date) if refines(date, value)]
    if kinds[0] == Kind.NUMBER:
        key = value_key(slot, value)
        return [Span(*match.span()) for match in _NUMBER.finditer(text) if value_key(slot, match[0]) == key]
    if found := _occurrences(text, value):
        return found
    if Kind.COUNTRY in kinds and (country := country_of(value)):
        spellings = _phrases(text, _spellings(country))
        return [span for span in spellings if text[span.start].isupper()]  # "US", but not "us".
    return _phrases(text, [terms(value_key(slot, value))])


def _occurrences(text: str, words: str) -> list[Span]:
    """Find words as they are or else without regard to case, accents, spacing and punctuation."""
    found, start = [], text.find(words)
    while start >= 0:
        end = start + len(words)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            found.append(Span(start, end))
        start = text.find(words, end)
    return found or _phrases(text, [terms(words)])


def _mentions(text: str, query: Query) -> list[Span]:
    names = _phrases(text, expansions(query))
    surnames = _phrases(text, [(person_name(query.name).surname,)]) if query.type == Kind.PER else []
    ends = {name.end for name in names}
    return names + [surname for surname in surnames if surname.end not in ends]


def _phrases(text: str, phrases: Iterable[Phrase]) -> list[Span]:
    located, positions = _index(text)
    return [
        Span(located[at][1], located[at + len(phrase) - 1][2])
        for phrase in filter(None, phrases)
        for at in positions.get(phrase[0], ())
        if tuple(term for term, _, _ in located[at : at + len(phrase)]) == phrase
    ]


# Callers go document by document, so there need only be room for one and some of its sentences.
@lru_cache(maxsize=16)
def _index(text: str) -> tuple[list[tuple[str, int, int]], dict[str, list[int]]]:
    located, positions = located_terms(text), defaultdict(list)
    for at, (term, _, _) in enumerate(located):
        positions[term].append(at)
    return located, positions


@lru_cache(maxsize=4)
def _dates(text: str, written: datetime.date | None) -> list[tuple[Span, str]]:
    return list(find_dates(text, written))


@lru_cache(maxsize=300)
def _spellings(country: str) -> list[Phrase]:
    return [phrase for phrase, name in countries().items() if name == country]


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _nearest(spans: list[Span], anchors: list[Span]) -> Span | None:
    def distance(span: Span) -> int:
        return min((abs(span.start - anchor.start) for anchor in anchors[:100]), default=0)

    return min(spans, key=distance, default=None)
