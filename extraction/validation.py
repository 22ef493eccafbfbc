"""Checks a proposal against its slot's expected type, and settles how its value is written."""

from extraction.pipelines.base import Proposal
from extraction.records import Query
from extraction.slots import SLOTS, Kind
from extraction.values.keys import typed_value, value_key
from extraction.values.places import countries, country_of, place_terms


def valid_value(query: Query, proposal: Proposal) -> str | None:
    slot, mention = SLOTS[proposal.slot], proposal.value
    if slot.name in query.ignore or slot.entity_type != query.type or mention.kind not in slot.kinds:
        return None
    value = mention.value
    if slot.name.endswith("alternate_names"):
        if value_key(slot.name, value) == value_key(slot.name, query.name):
            return None
    elif mention.entity:
        if query in mention.entity.queries:
            return None
        value = mention.entity.name
    elif mention.kind == Kind.NATIONALITY and slot.kinds[0] == Kind.COUNTRY:
        value = country_of(value) or ""
        if place_terms(value) not in countries():
            return None
    try:
        return typed_value(slot.name, value)
    except ValueError:
        return None
