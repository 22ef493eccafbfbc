"""Mentions of people, organisations, places and nationalities."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from extraction.analysis.finder import Finder
from extraction.analysis.model import Mention, Sentence
from extraction.names import expansions, person_name
from extraction.records import Query, Span
from extraction.slots import PLACE_KINDS, Kind
from extraction.text import Phrase, located_terms, terms
from extraction.values.places import (
    continents,
    country_of,
    known_place,
    nationalities,
    place_terms,
    state_abbreviations,
)
from extraction.words import words

_NAME_LABELS = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "LANGUAGE", "WORK_OF_ART", "EVENT", "PRODUCT", "LAW")
_PARTIES = ("republican", "republicans", "democrat", "democrats", "democratic", "labour", "labor", "tory", "whig")
_QUOTES = ('"', "“", "”", "'", "‘", "(", ")")
_ALSO_CITIES = (("new", "york"), ("washington",), ("victoria",), ("quebec",))


class RawName(NamedTuple):
    """A name whose kind is not yet settled."""

    finder: Finder
    first: int
    stop: int
    label: str
    suggested: Kind | None = None  # By the neural reader.

    @property
    def text(self) -> str:
        return self.finder.text[self.finder.tokens[self.first].start : self.finder.tokens[self.stop - 1].end]


class QueryNames:
    """Finds the queries' names, which the tagger often cuts or types wrongly."""

    def __init__(self, document_id: str, queries: Iterable[Query]) -> None:
        self._phrases: dict[str, list[tuple[Phrase, Query]]] = defaultdict(list)
        self._given = {query.span for query in queries if query.document_id == document_id and query.span}
        named = [(phrase, query) for query in queries for phrase in expansions(query)]
        for phrase, query in sorted(named, key=lambda pair: (-len(pair[0]), pair[1].document_id != document_id)):
            self._phrases[phrase[0]].append((phrase, query))

    def find(self, finder: Finder) -> None:
        start = finder.sentence.span.start
        located = located_terms(finder.sentence.span.cut(finder.text))
        found = [term for term, _, _ in located]
        for position, term in enumerate(found):
            for phrase, query in self._phrases.get(term, ()):
                if tuple(found[position : position + len(phrase)]) == phrase:
                    span = Span(start + located[position][1], start + located[position + len(phrase) - 1][2])
                    first, stop = finder.sentence.covering(span)
                    if finder.free(first, stop) and (span in self._given or _stands_alone(finder, first, stop, query)):
                        finder.add(first, _with_suffix(finder, stop), query.type, "query")
                        break


def _stands_alone(finder: Finder, first: int, stop: int, query: Query) -> bool:
    """False for "apple", and for "Doris Day" in "Doris Day Animal Foundation"."""
    tokens, word = finder.tokens, finder.sentence.word
    text = finder.text[tokens[first].start : tokens[stop - 1].end]
    if (text.islower() and not query.name.islower()) or (query.name.isupper() and stop - first == 1 and text.istitle()):
        return False
    roles = words("title") | words("leader") | words("honorific") | words("title_modifier") | {"the"}
    if finder.same_tagged_name(first - 1):
        before = tokens[first - 1]
        if (before.capitalised and before.lower not in roles and (before.lower,) not in nationalities()) or (
            before.lower == "of" and query.type == Kind.ORG and word(first - 2) in words("organisation_word")
        ):
            return False
    following = [token.lower for token in takewhile(lambda token: token.capitalised, tokens[stop:])]
    if query.type == Kind.PER and not words("organisation_word").isdisjoint(following):
        return False
    if finder.same_tagged_name(stop - 1):
        ignorable = roles | words("corporate_suffix") | words("generation")
        if tokens[stop].capitalised and word(stop).replace(".", "") not in ignorable:
            return False
        return not (query.type == Kind.ORG and word(stop) == "of")
    return True


def _with_suffix(finder: Finder, stop: int) -> int:
    """Take in ", Inc." or "Jr."."""
    end = stop + (finder.sentence.word(stop) == ",")
    suffix = finder.sentence.word(end).replace(".", "")
    listed = suffix in words("corporate_suffix") or suffix in words("generation")
    trusted = end == stop or suffix in ("inc", "ltd", "llc", "llp", "plc", "jr", "sr")
    return end + 1 if listed and trusted and finder.free(stop, end + 1) and finder.tokens[end].capitalised else stop


def raw_names(finder: Finder) -> Iterator[RawName]:
    """Yield what is left of the tagger's names, and any other run of proper nouns."""
    tokens = finder.tokens
    index = 0
    while index < len(tokens):
        stop = index + 1
        if _can_start(finder, index):
            while length := _continuation(finder, stop, tokens[index].ner):
                stop += length
            while stop - 1 > index and not (tokens[stop - 1].capitalised or tokens[stop - 1].text[0].isdigit()):
                stop -= 1
            stop = _with_suffix(finder, stop)
            finder.claim(index, stop)
            yield RawName(finder, index, stop, next((t.ner for t in tokens[index:stop] if t.ner), ""))
        index = stop


def _can_start(finder: Finder, index: int) -> bool:
    token = finder.tokens[index]
    if not finder.free(index, index + 1) or token.text.islower() or not any(map(str.isalpha, token.text)):
        return False
    if token.lower == "the" or (token.lower.rstrip(".") in words("honorific") and token.ner not in ("ORG", "FAC")):
        return False
    return token.ner in _NAME_LABELS or token.tag.startswith("NNP") or (token.lower,) in nationalities()


def _continuation(finder: Finder, index: int, label: str) -> int:
    """How many more tokens belong to the name that has reached this one."""
    tokens, word = finder.tokens, finder.sentence.word
    if not finder.free(index, index + 1):
        return 0
    if label == "PERSON":
        if (
            word(index) in _QUOTES
            and word(index + 2) in _QUOTES
            and _proper(finder, index + 1)
            and _proper(finder, index + 3)
        ):
            return 4
        if word(index) in words("particle") and _proper(finder, index + 1):
            return 2
    if label == "NORP" and word(index) == "-":
        return 0
    if label in _NAME_LABELS and finder.same_tagged_name(index - 1):
        return int(not (label == "PERSON" and word(index) in ("'s", "and", "(", ",")))
    if word(index) == "-" and tokens[index].start == tokens[index - 1].end and _proper(finder, index + 1):
        return 2
    if not _proper(finder, index):
        return 0
    if word(index) in words("organisation_word"):
        return 1
    return int(not tokens[index].ner and label in ("", "PERSON", "ORG") and tokens[index - 1].capitalised)


def _proper(finder: Finder, index: int) -> bool:
    return (
        finder.free(index, index + 1) and finder.tokens[index].capitalised and finder.tokens[index].tag.startswith("NN")
    )


def settle_kinds(names: Sequence[RawName], finders: Sequence[Finder]) -> None:
    """Add each name as a mention. Long names go first, since they tell what the short ones are."""
    parts: dict[str, Kind] = {}
    for mention in (mention for finder in finders for mention in finder.sentence.mentions):
        _remember(parts, mention)
    for name in sorted(names, key=lambda name: name.first - name.stop):
        if kind := _kind(name, parts):
            mention = name.finder.add(name.first, name.stop, kind, name.label or "capitals")
            _remember(parts, mention)
    for finder in finders:  # The tagger takes a surname such as Baker for a common word when it opens a sentence.
        if finder.free(0, 1) and parts.get(finder.words[0]) == Kind.PER and finder.tokens[0].tag.startswith("N"):
            finder.add(0, 1, Kind.PER, "capitals")


def _remember(parts: dict[str, Kind], mention: Mention) -> None:
    if mention.kind == Kind.PER and len((name := person_name(mention.text)).parts) > 1:
        for part in (name.given, name.surname, *name.nickname, " ".join(name.parts[-2:])):
            parts.setdefault(part, Kind.PER)
    elif mention.kind == Kind.ORG and (name_terms := terms(mention.text)):
        parts.setdefault(" ".join(name_terms), Kind.ORG)
        if len(name_terms) > 1 and not known_place(name_terms[0]) and name_terms[:1] not in nationalities():
            parts.setdefault(name_terms[0], Kind.ORG)


def _kind(name: RawName, parts: dict[str, Kind]) -> Kind | None:
    folded = place_terms(name.text)
    if not folded or folded in continents():
        return None
    word, place = name.finder.sentence.word, known_place(name.text)
    after_place = word(name.first - 1) == "," and name.finder.tokens[name.first - 2].capitalised
    located = word(name.first - 1) in ("in", "near")
    if after_place and folded in state_abbreviations() and (name.text.isupper() or name.text.endswith(".")):
        return Kind.STATE
    earlier = parts.get(" ".join(folded))
    if earlier == Kind.PER and not (place and (located or (place == Kind.COUNTRY and name.label != "PERSON"))):
        return Kind.PER
    if name.suggested in PLACE_KINDS or (name.suggested == Kind.NATIONALITY and place):
        return Kind.NATIONALITY if folded in nationalities() else place or _unlisted_place(name.suggested)
    if name.suggested:
        as_place = Kind.COUNTRY if place == Kind.COUNTRY and name.suggested == Kind.ORG else None
        return earlier or as_place or (Kind.NATIONALITY if folded in nationalities() else name.suggested)
    if folded in nationalities():
        return None if name.label == "LANGUAGE" else Kind.NATIONALITY
    if place == Kind.COUNTRY:
        return place
    if (
        len(folded) > 1
        and set(folded) & words("organisation_word")
        and name.label not in ("WORK_OF_ART", "EVENT", "LAW")
    ):
        return place if place and name.label == "GPE" else Kind.ORG
    if " ".join(folded) in _PARTIES or (earlier == Kind.ORG and not located):
        return Kind.ORG
    before_place = word(name.stop) == "," and _region_follows(name)
    if name.label == "GPE" or (place and (located or after_place or before_place or name.label in ("LOC", "NORP", ""))):
        return place or Kind.CITY
    if before_place and (located or word(name.first - 1) in ("of", "from", "to", ",")) and name.label != "ORG":
        return Kind.CITY
    if located and (before_place or (name.label in ("PERSON", "") and len(folded) == 1)):
        return Kind.CITY
    has_given_name = folded[0] in words("male_name") or folded[0] in words("female_name")
    after_title = word(name.first - 1).rstrip(".") in words("honorific") | words("title") | words("leader")
    if name.label == "PERSON" or ((has_given_name or after_title) and len(folded) <= 3 and name.label != "WORK_OF_ART"):
        return Kind.PER
    if name.label == "NORP":
        return Kind.NATIONALITY if len(folded) == 1 else None
    return Kind.ORG if name.label == "ORG" or (not name.label and name.first > 0) else None


def _unlisted_place(suggested: Kind) -> Kind:
    """Every present country is listed, so an unlisted one is more likely a region."""
    return Kind.STATE if suggested == Kind.COUNTRY else suggested


def _region_follows(name: RawName) -> bool:
    following = name.finder.words[name.stop + 1 : name.stop + 4]
    return any(known_place(" ".join(following[:n])) in (Kind.STATE, Kind.COUNTRY) for n in (1, 2, 3))


def settle_places(sentences: Sequence[Sentence]) -> None:
    """Read "City, State, Country", where the lists alone would be wrong."""
    places = [[mention for mention in sentence.mentions if mention.kind in PLACE_KINDS] for sentence in sentences]
    american = {*state_abbreviations().values(), "Atlanta", "United States"} - {"Georgia"}
    mentions_america = any((country_of(place.text) or place.text) in american for some in places for place in some)
    for some in places:
        _settle_neighbours(some, mentions_america)


def _settle_neighbours(places: list[Mention], mentions_america: bool) -> None:
    for before, place, after in zip([None, *places], places, [*places[1:], None], strict=False):
        word, folded = place.sentence.word, place_terms(place.text)
        follows = before is not None and before.stop + 1 == place.first and word(before.stop) == ","
        precedes = after is not None and place.stop + 1 == after.first and word(place.stop) == ","
        if folded == ("georgia",) and mentions_america:
            place.kind = Kind.STATE
        elif word(place.first - 1) == "of" and word(place.first - 2) in words("region_word") | {
            "city",
            "town",
            "village",
        }:
            if place.kind != Kind.COUNTRY:
                place.kind = Kind.STATE if word(place.first - 2) in words("region_word") else Kind.CITY
        elif folded in _ALSO_CITIES and not follows and word(place.stop) != "state":
            place.kind = Kind.CITY
        elif before and follows and before.kind == place.kind == Kind.CITY and not known_place(place.text):
            place.kind = Kind.STATE
        elif after and precedes and not follows and place.kind == after.kind == Kind.STATE and "county" not in folded:
            place.kind = Kind.CITY
