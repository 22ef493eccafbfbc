"""The 41 slots of TAC KBP 2013, and the values each one takes."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files


class Kind(StrEnum):
    """What a mention or a value is. Queries are PER or ORG."""

    PER = "PER"
    ORG = "ORG"
    CITY = "CITY"
    STATE = "STATE"
    COUNTRY = "COUNTRY"
    NATIONALITY = "NATIONALITY"
    DATE = "DATE"
    NUMBER = "NUMBER"
    TITLE = "TITLE"
    URL = "URL"
    CHARGE = "CHARGE"
    CAUSE = "CAUSE"
    RELIGION = "RELIGION"
    IDEOLOGY = "IDEOLOGY"


NAME_KINDS = frozenset({Kind.PER, Kind.ORG})
PLACE_KINDS = frozenset({Kind.CITY, Kind.STATE, Kind.COUNTRY})


@dataclass(frozen=True)
class Slot:
    name: str
    label: str
    definition: str
    single: bool
    kinds: tuple[Kind, ...]
    inverse: str | None = None

    @property
    def entity_type(self) -> Kind:
        return Kind(self.name[:3].upper())

    @property
    def takes_name(self) -> bool:
        return self.kinds[0] in NAME_KINDS | PLACE_KINDS


_TABLE = tomllib.loads((files("extraction") / "data" / "slots.toml").read_text("utf-8"))

SLOTS: dict[str, Slot] = {
    name: Slot(
        name,
        row["label"],
        row["definition"],
        row.get("single", False),
        tuple(map(Kind, row["kinds"])),
        row.get("inverse"),
    )
    for name, row in _TABLE.items()
}
_SPELLINGS = {old: name for name, row in _TABLE.items() for old in (name, *row.get("formerly", ()))}


def slots_of(entity_type: str) -> list[Slot]:
    return [slot for slot in SLOTS.values() if slot.entity_type == entity_type]


@cache
def slots_taking(entity_type: Kind, value_kind: Kind) -> tuple[str, ...]:
    return tuple(slot.name for slot in slots_of(entity_type) if value_kind in slot.kinds)


def find_slot(spelling: str) -> Slot | None:
    """Return the slot that any TAC year from 2010 to 2014 spells this way."""
    name = spelling.strip().replace("SLASH", "_").lower().replace("/", "_").replace(",", "_")
    return SLOTS.get(_SPELLINGS.get(name, ""))
