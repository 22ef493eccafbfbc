"""A reference KB, from TAC XML or from a table with one fact a row."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from xml.etree.ElementTree import Element

from extraction.errors import InputError
from extraction.formats import cells
from extraction.formats.files import File, one_line, suffix_of
from extraction.formats.tables import JSON_SUFFIXES, TABLE_SUFFIXES, Columns, Row, read_rows
from extraction.formats.xml import elements, text_of
from extraction.records import Fact
from extraction.slots import SLOTS, Kind, Slot, find_slot
from extraction.text import terms
from extraction.values.dates import find_dates
from extraction.values.keys import URL, typed_value
from extraction.values.places import known_place
from extraction.words import words

FACT_SUFFIXES = (".xml", *TABLE_SUFFIXES, *JSON_SUFFIXES)

_COLUMNS = Columns(
    required={"name": f"{cells.NAME_HEADINGS} subject", "slot": cells.SLOT_HEADINGS, "value": cells.VALUE_HEADINGS},
    optional={"type": cells.TYPE_HEADINGS, "nodeid": "kb_id"},
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SEPARATOR = re.compile(r"[\n;•]|,\s(?!(?:Jr|Sr|Inc|Ltd|LLC|Co|III?)\b)")
_MAX_FIELD_LENGTH = 5000


def read_facts(name: str, file: File) -> list[Fact]:
    if suffix_of(name) == ".xml":
        facts = [fact for entity in elements(name, file, "entity") for fact in _entity_facts(name, entity)]
    elif suffix_of(name) in (*FACT_SUFFIXES, ".txt"):
        facts = [_row_fact(row) for row in read_rows(name, file, _COLUMNS)]
    else:
        raise InputError(name, f"reference facts must be one of {', '.join(FACT_SUFFIXES)}")
    if not facts:
        raise InputError(name, "holds no facts about people or organisations")
    return list(dict.fromkeys(facts))


def _row_fact(row: Row) -> Fact:
    name = cells.text_cell(row, "name", required=True)
    slot = cells.slot_cell(row, cells.type_cell(row) if row["type"] else None)
    try:
        value = typed_value(slot.name, cells.value_cell(row, slot))
    except ValueError as error:
        raise row.error(str(error)) from None
    return Fact(name, slot.entity_type, slot.name, value, cells.text_cell(row, "nodeid"))


def _entity_facts(source: str, entity: Element) -> Iterator[Fact]:
    if (kind := cells.find_type(entity.get("type", "").strip())) is None:
        return
    row = Row(source, None, {"name": _ASIDE.sub("", entity.get("name", "")), "id": entity.get("id", "")})
    name, node_id = cells.text_cell(row, "name", required=True), cells.text_cell(row, "id")
    for field in entity.iter("fact"):
        label = field.get("name", "")
        slots = [named] if (named := find_slot(label)) else _slots_by_field().get((kind, _field_key(label)))
        if slots and slots[0].entity_type == kind:
            for slot, value in _values(slots, field):
                with suppress(ValueError):  # Infoboxes are free text, and much of it is no value.
                    yield Fact(name, kind, slot.name, typed_value(slot.name, value), node_id)


@cache
def _slots_by_field() -> dict[tuple[str, str], list[Slot]]:
    table = tomllib.loads((files("extraction.formats") / "infobox.toml").read_text("utf-8"))
    return {
        (kind, _field_key(field)): [SLOTS[name] for name in names.split()]
        for kind, rows in table.items()
        for names, fields in rows.items()
        for field in fields.split()
    }


def _field_key(name: str) -> str:
    return re.sub(r"[\W_\d]", "", name.lower())


def _values(slots: list[Slot], field: Element) -> list[tuple[Slot, str]]:
    slot, whole = slots[0], "".join(field.itertext())[:_MAX_FIELD_LENGTH]
    text = _ASIDE.sub("", whole)
    parts = [part for part in map(one_line, _SEPARATOR.split(text)) if any(map(str.isalpha, part))]
    if len(slots) == 3:
        return _places(slots, parts)
    match slot.kinds[0]:
        case Kind.DATE:
            values = [date for _, date in sorted(find_dates(whole, None))]
        case Kind.NUMBER:
            values = re.findall(r"\d[\d,.]*\d(?: million)?|\d(?: million)?", text)
        case Kind.URL:
            values = URL.findall(whole)
        case _:
            # A link is a whole name even when it holds a comma. One inside brackets is a role, as in "(CEO)".
            links = [name for link in field.iter("link") if (name := text_of(link)) and name in one_line(text)]
            values = links + [part for part in parts if not any(part in name or name in part for name in links)]
            if slot.kinds[0] == Kind.PER:  # As in "Bo Lund, Chief Executive".
                values = [name for name in values if not _is_role(name)]
    return [(slot, value) for value in values[: 1 if slot.single else None]]


def _is_role(text: str) -> bool:
    return set(terms(text)) <= words("title") | words("title_modifier") | words("leader") | words("linking_word")


def _places(slots: list[Slot], parts: list[str]) -> list[tuple[Slot, str]]:
    by_kind = {slot.kinds[0]: slot for slot in slots}
    found: dict[Slot, list[str]] = {}
    for position, part in enumerate(parts):
        kind = known_place(part)
        # The first part is a town if it is unknown, or if a state follows: "New York, New York".
        if position == 0 and (kind is None or Kind.STATE in map(known_place, parts[1:2])):
            kind = Kind.CITY
        if kind in by_kind:
            found.setdefault(by_kind[kind], []).append(part)
    return [(slot, name) for slot, names in found.items() for name in names[: 1 if slot.single else None]]
