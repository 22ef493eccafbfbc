"""Decides what each name is: a person, an organisation, a place or a nationality."""

from collections.abc import Sequence

from extraction.analysis.finder import Finder
from extraction.analysis.model import Mention, Sentence
from extraction.analysis.proper_names import RawName
from extraction.names import given_name_gender, person_name
from extraction.slots import PLACE_KINDS, Kind
from extraction.text import terms
from extraction.values.places import (
    continents,
    country_of,
    known_place,
    nationalities,
    place_terms,
    state_abbreviations,
)
from extraction.words import words

_PARTIES = ("republican", "republicans", "democrat", "democrats", "democratic", "labour", "labor", "tory", "whig")
_ALSO_CITIES = (("new", "york"), ("washington",), ("victoria",), ("quebec",))
_TOWNS = ("city", "town", "village")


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
    has_given_name = bool(given_name_gender(folded[0]))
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
        elif word(place.first - 1) == "of" and word(place.first - 2) in (*words("region_word"), *_TOWNS):
            if place.kind != Kind.COUNTRY:
                place.kind = Kind.STATE if word(place.first - 2) in words("region_word") else Kind.CITY
        elif folded in _ALSO_CITIES and not follows and word(place.stop) != "state":
            place.kind = Kind.CITY
        elif before and follows and before.kind == place.kind == Kind.CITY and not known_place(place.text):
            place.kind = Kind.STATE
        elif after and precedes and not follows and place.kind == after.kind == Kind.STATE and "county" not in folded:
            place.kind = Kind.CITY
