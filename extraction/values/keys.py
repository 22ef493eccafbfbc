"""When two values are the same: exactly, for a fill's identity, or loosely, for voting."""

import datetime
import re
from functools import lru_cache

from extraction.names import organisation_core, person_name, same_name
from extraction.slots import SLOTS, Kind
from extraction.text import terms
from extraction.values.dates import read_date, refines
from extraction.values.numbers import read_number
from extraction.values.places import country_of, place_terms, state_abbreviations

KEY_VERSION = 1
MAX_VALUE_LENGTH = 200
OLDEST_AGE = 125
URL = re.compile(r"(?:https?://)?(?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,12}(?:/\S*)?", re.IGNORECASE)
_TITLES = {
    ("ceo",): "chief executive officer",
    ("chief", "executive"): "chief executive officer",
    ("cfo",): "chief financial officer",
    ("coo",): "chief operating officer",
    ("cto",): "chief technology officer",
    ("mp",): "member of parliament",
    ("gov",): "governor",
    ("sen",): "senator",
    ("rep",): "representative",
    ("prof",): "professor",
    ("cofounder",): "co founder",
}


@lru_cache(maxsize=100_000)
def value_key(slot: str, value: str) -> str:
    """The normalised value. Judgments hang on it, so only exact, typed rules belong here."""
    kinds = SLOTS[slot].kinds
    key: str | None
    if slot.endswith("alternate_names"):
        key = " ".join(place_terms(value))
    elif Kind.COUNTRY in kinds and (country := country_of(value)):
        key = " ".join(terms(country))
    else:
        key = _typed_key(kinds[0], value)
    return (key or value.strip().casefold())[:MAX_VALUE_LENGTH]


def _typed_key(kind: Kind, value: str) -> str | None:
    match kind:
        case Kind.DATE:
            return read_date(value)
        case Kind.NUMBER:
            return None if (number := read_number(value)) is None else str(number)
        case Kind.URL:
            return re.sub(r"^(https?://)?(www\.)?", "", value.strip().lower()).rstrip("/")
        case Kind.STATE:
            return " ".join(place_terms(state_abbreviations().get(terms(value), value)))
        case Kind.TITLE:
            return _TITLES.get(terms(value), " ".join(terms(value)))
        case Kind.ORG:
            return " ".join(organisation_core(value))
        case Kind.PER:
            name = person_name(value)
            return " ".join((*name.parts, name.generation)).strip()
    return " ".join(place_terms(value))


def typed_value(slot: str, text: str, reference_date: datetime.date | None = None) -> str:
    """Return a value as it is shown and exported, or raise ValueError if the slot cannot take it."""
    text = " ".join(text.split())
    if not terms(text):
        raise ValueError("The value is empty.")
    if len(text) > MAX_VALUE_LENGTH:
        raise ValueError(f"A value can have at most {MAX_VALUE_LENGTH} characters.")
    match SLOTS[slot].kinds[0]:
        case Kind.DATE:
            date = read_date(text, reference_date)
            if date is None:
                raise ValueError(f"“{text}” is not a date. Write it like 1954-07-28, 28 July 1954, July 1954 or 1954.")
            return date
        case Kind.NUMBER:
            number = read_number(text)
            if number is None:
                raise ValueError(f"“{text}” is not a whole number.")
            if slot == "per:age" and number > OLDEST_AGE:
                raise ValueError(f"{number} is too high to be an age.")
        case Kind.URL if not URL.fullmatch(text):
            raise ValueError(f"“{text}” is not a web address.")
    return text


def equivalent(slot: str, a: str, b: str) -> bool:
    """Whether two values would be one answer given twice. Never use it to carry a judgment."""
    key_a, key_b = value_key(slot, a), value_key(slot, b)
    kinds = SLOTS[slot].kinds
    if key_a == key_b:
        return True
    if kinds[0] == Kind.DATE:
        return refines(key_a, key_b) or refines(key_b, key_a)
    if slot.endswith("alternate_names") or country_of(a) or country_of(b):
        return False
    return any(same_name(a, b, kind) for kind in kinds if kind in (Kind.PER, Kind.ORG))
