"""Marking spans in text. It is done here, in code points, so that the browser need not count."""

from collections.abc import Iterable
from html import escape
from itertools import pairwise

from django.utils.safestring import SafeString, mark_safe

from extraction.records import Span


def highlight(
    text: str, entities: Iterable[Span], values: Iterable[Span], offset: int = 0, anchor: int | None = None
) -> SafeString:
    """Return `text`, which starts at `offset` in its document, as HTML. The mark at `anchor` gets the id "here"."""
    changes: dict[int, list[int]] = {0: [0, 0], len(text): [0, 0]}
    for kind, spans in enumerate((entities, values)):
        for span in spans:
            for place, change in zip(span, (1, -1), strict=True):
                changes.setdefault(min(max(place - offset, 0), len(text)), [0, 0])[kind] += change
    parts = []
    in_entities = in_values = 0
    for start, end in pairwise(sorted(changes)):
        in_entities += changes[start][0]
        in_values += changes[start][1]
        # HTML parsers drop a literal carriage return, which would shift the offsets of selected text.
        part = escape(text[start:end], quote=False).replace("\r", "&#13;")
        if in_entities or in_values:
            here = ' id="here"' if start + offset == anchor else ""
            part = f'<mark class="{"value" if in_values else "entity"}"{here}>{part}</mark>'
        parts.append(part)
    return mark_safe("".join(parts))
