"""Values that come with a matched value: the rest of a list, or the state and country after a city."""

from collections.abc import Iterator
from itertools import pairwise

from extraction.analysis.model import Form, Mention
from extraction.slots import SLOTS, Kind

_LEVELS = (Kind.CITY, Kind.STATE, Kind.COUNTRY)
_PLACE_SLOTS = [
    ("per:city_of_birth", "per:stateorprovince_of_birth", "per:country_of_birth"),
    ("per:city_of_death", "per:stateorprovince_of_death", "per:country_of_death"),
    ("per:cities_of_residence", "per:statesorprovinces_of_residence", "per:countries_of_residence"),
    ("org:city_of_headquarters", "org:stateorprovince_of_headquarters", "org:country_of_headquarters"),
]
_SAME_LEVELS = {slot: levels for levels in _PLACE_SLOTS for slot in levels}
_LIST_JOINS = (",", "and", ", and", "and the", ", and the", ", the", "&")


def is_place_slot(slot: str) -> bool:
    return slot in _SAME_LEVELS


def place_slot(slot: str, kind: Kind) -> str:
    """The slot that says the same about a place of this kind. Other slots are returned as they are."""
    level = Kind.COUNTRY if kind == Kind.NATIONALITY else kind
    return _SAME_LEVELS[slot][_LEVELS.index(level)] if slot in _SAME_LEVELS and level in _LEVELS else slot


def city_slot(slot: str) -> str:
    """The one name under which a city's, state's and country's slot are learnt together."""
    return place_slot(slot, Kind.CITY)


def enclosing_places(slot: str, value: Mention) -> Iterator[tuple[str, Mention]]:
    if value.kind in _LEVELS and is_place_slot(slot):
        for join, place in _following(value):
            if join not in (",", "in", ", in", "(", ", the") or place.kind not in _LEVELS:
                return
            yield place_slot(slot, place.kind), place


def rest_of_list(slot: str, value: Mention) -> Iterator[tuple[str, Mention]]:
    if not SLOTS[slot].single and value.kind not in _LEVELS:
        for join, item in _following(value):
            starts_clause = item.head.dep.startswith("nsubj") or item.head.dep == "poss"
            if join not in _LIST_JOINS or item.kind != value.kind or item.form != Form.NAME or starts_clause:
                return
            yield slot, item


def _following(value: Mention) -> Iterator[tuple[str, Mention]]:
    sentence = value.sentence
    for before, after in pairwise([value, *(mention for mention in sentence.mentions if mention.first >= value.stop)]):
        yield " ".join(token.lower for token in sentence.tokens[before.stop : after.first]), after
