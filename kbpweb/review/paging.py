"""Paging by cursor, in a time that depends on neither the depth nor the size of the table."""

import heapq
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q, QuerySet

from kbpweb.runs.models import Fill

Position = tuple[float, int]  # The last row's sort value and id.


class Entry(NamedTuple):
    stream: int
    value: float
    fill_id: int
    verdict: str


@dataclass(frozen=True)
class Stream:
    """Fills in the order of one column, as an index holds them."""

    fills: QuerySet[Fill]
    column: str = "confidence"
    rising: bool = False

    def after(self, position: Position | None, count: int) -> list[tuple[float, int, str]]:
        fills, beyond, sign = self.fills, *(("gt", "") if self.rising else ("lt", "-"))
        if position:
            value, pk = position
            # The first condition repeats the second in the form that lets an index scan start there.
            fills = fills.filter(
                Q(**{f"{self.column}__{beyond}e": value}),
                Q(**{f"{self.column}__{beyond}": value}) | Q(**{f"pk__{beyond}": pk}),
            )
        return list(fills.order_by(sign + self.column, sign + "pk").values_list(self.column, "id", "verdict")[:count])


@dataclass(frozen=True)
class Cursor:
    """A place in each stream, which holds only for one ranking."""

    ranking: int
    positions: tuple[Position | None, ...]

    @property
    def text(self) -> str:
        places = (f"{position[0]!r}_{position[1]}" if position else "" for position in self.positions)
        return "~".join((str(self.ranking), *places))

    @classmethod
    def resume(cls, text: str, ranking: int, streams: int) -> "Cursor":
        """Read a cursor. Once scores have changed, unseen fills may stand above it, so it goes back to the top."""
        stamp, *places = text.split("~")
        try:
            if int(stamp) == ranking and len(places) == streams:
                return cls(ranking, tuple(_position(place) if place else None for place in places))
        except ValueError:
            pass
        return cls(ranking, (None,) * streams)

    @property
    def at_top(self) -> bool:
        return not any(self.positions)

    def past(self, entries: Sequence[Entry]) -> "Cursor":
        positions = list(self.positions)
        for entry in entries:
            positions[entry.stream] = (entry.value, entry.fill_id)
        return Cursor(self.ranking, tuple(positions))


def read(streams: Sequence[Stream], distance: Callable[[float], float], cursor: Cursor, count: int) -> list[Entry]:
    parts = [
        [Entry(number, *row) for row in stream.after(position, count)]
        for number, (stream, position) in enumerate(zip(streams, cursor.positions, strict=True))
    ]
    return list(heapq.merge(*parts, key=lambda entry: distance(entry.value)))[:count]


def _position(place: str) -> Position:
    value, pk = place.split("_")
    if not math.isfinite(float(value)):
        raise ValueError(place)
    return float(value), int(pk)
