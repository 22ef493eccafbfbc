"""Reads the cells that queries, facts and responses share, with messages that name the line."""

import re

from extraction.formats import limits
from extraction.formats.files import one_line, quoted
from extraction.formats.source import check_date_order, first_date
from extraction.formats.spreadsheets import unguard
from extraction.formats.tables import Row
from extraction.slots import SLOTS, Kind, Slot, find_slot

NAME_HEADINGS = "entity_name query_name full_name entity query names"
TYPE_HEADINGS = "entity_type enttype query_type kind category"
SLOT_HEADINGS = "slot_name relation property predicate attribute"
VALUE_HEADINGS = "filler fill slot_value object answer"

_TYPES = dict.fromkeys(["per", "person", "persons", "people", "individual"], Kind.PER) | dict.fromkeys(
    ["org", "organisation", "organization", "organisations", "organizations", "company", "companies"], Kind.ORG
)


def find_type(spelling: str) -> Kind | None:
    return _TYPES.get(spelling.lower().rstrip("."))


def type_cell(row: Row) -> Kind:
    if kind := find_type(row["type"]):
        return kind
    if not row["type"]:
        raise row.error(f"{quoted(row['name'])} has no type; give PER or ORG")
    raise row.error(f"the type of {quoted(row['name'])} is {quoted(row['type'])}; it must be PER or ORG")


def text_cell(row: Row, column: str, *, required: bool = False) -> str:
    """Return a cell that holds an id, a name or a value."""
    text = one_line(unguard(row[column]))
    if required and not text:
        raise row.error(f"the {column} is missing")
    if len(text) > limits.MAX_NAME_LENGTH:
        raise row.error(f"the {column} {quoted(text)} is longer than {limits.MAX_NAME_LENGTH} characters")
    return text


def slot_cell(row: Row, kind: Kind | None = None) -> Slot:
    """Accept any year's name for a slot, with or without its prefix, or its label in plain words."""
    spelling = text_cell(row, "slot", required=True)
    if slot := find_slot(spelling):
        found = {slot}
    else:
        name = re.sub(r"[\s-]+", "_", spelling)
        found = set(filter(None, map(find_slot, (name, f"per:{name}", f"org:{name}"))))
        found = found or {slot for slot in SLOTS.values() if slot.label == spelling.lower()}
    if not found:
        raise row.error(f"{quoted(spelling)} is not one of the 41 slots, which have names such as per:spouse")
    names = sorted(slot.name for slot in found if kind in (None, slot.entity_type))
    if not names:
        raise row.error(f"{quoted(spelling)} is not a slot of the type {kind}")
    if len(names) > 1:
        raise row.error(f"{quoted(spelling)} may be {' or '.join(names)}; write one of those")
    return SLOTS[names[0]]


def value_cell(row: Row, slot: Slot) -> str:
    """Return the value, with a whole date as YYYY-MM-DD. Partial and relative dates are left as they are."""
    value = text_cell(row, "value", required=True)
    if slot.kinds[0] != Kind.DATE:
        return value
    try:
        check_date_order(value)
    except ValueError as error:
        raise row.error(str(error)) from None
    return str(first_date(value) or value)


def offset_cell(row: Row, column: str) -> int:
    # A column of whole numbers that has gaps comes out of pandas as 12.0. But 12.000 may be twelve thousand.
    if not (match := re.fullmatch(r"([0-9]{1,9}|[1-9][0-9]{0,2}(?:[,\s][0-9]{3}){1,2})(\.00?)?", row[column])):
        raise row.error(f"the {column} offset {quoted(row[column])} is not a whole number in plain digits")
    return int(re.sub(r"\D", "", match[1]))


def confidence_cell(row: Row) -> float:
    text = row["confidence"] or "1"
    try:
        number = float(text.replace(",", ".").rstrip("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise row.error(f"the confidence {quoted(text)} is not a number from 0 to 1")
    return number
