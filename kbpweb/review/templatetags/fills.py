from typing import Any

from django import template

from extraction.slots import SLOTS, Kind
from extraction.values.dates import spellings

register = template.Library()


@register.filter
def readable(fill: Any) -> str:
    """A fill's value as a person would write it: 1954-07-XX is July 1954."""
    if SLOTS[fill.slot].kinds[0] == Kind.DATE and (written := spellings(fill.value)[0]) not in ("", fill.value):
        return written.title()
    return fill.value
