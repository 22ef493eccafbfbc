"""The geometry of the plots. The template learning/chart.html draws them as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

WIDTH, HEIGHT = 440, 300
LEFT, RIGHT, TOP, BOTTOM = 62, 412, 12, 256


class Point(NamedTuple):
    x: float
    y: float  # A share, from 0 to 1.
    label: str
    interval: tuple[float, float] | None = None


class Series(NamedTuple):
    name: str
    points: Sequence[Point]


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    count: int | None = None  # The largest x, where x is a count and not a share.
    diagonal: bool = False
    level: float | None = None

    def geometry(self) -> dict[str, object]:
        guide = [(0.0, 0.0), (1.0, 1.0)] if self.diagonal else []
        if self.level is not None:
            guide = [(0.0, self.level), (self._x_ticks()[-1], self.level)]
        return {
            "frame": {"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM},
            "middle": {"x": (LEFT + RIGHT) // 2, "y": (TOP + BOTTOM) // 2},
            "x_ticks": [(self._x(x), f"{x:,.0f}" if self.count else f"{x:.1f}") for x in self._x_ticks()],
            "y_ticks": [(self._y(step / 5), f"{step / 5:.0%}") for step in range(6)],
            "guide": self._path(guide),
            "series": [
                {"path": self._path([point[:2] for point in points]), "marks": list(map(self._mark, points))}
                for _, points in self.series
            ],
        }

    def _mark(self, point: Point) -> dict[str, str]:
        bar = self._path([(point.x, y) for y in point.interval or ()])
        return {"x": self._x(point.x), "y": self._y(point.y), "label": point.label, "bar": bar}

    def _x_ticks(self) -> list[float]:
        if not self.count:
            return [step / 5 for step in range(6)]
        unit = 10 ** max(math.floor(math.log10(self.count / 5)), 0)
        step = next(size * unit for size in (1, 2, 5, 10) if size * unit * 5 >= self.count)
        return list(range(0, self.count + step, step))

    def _x(self, x: float) -> str:
        return f"{LEFT + (RIGHT - LEFT) * x / self._x_ticks()[-1]:.1f}"

    def _y(self, y: float) -> str:
        return f"{BOTTOM - (BOTTOM - TOP) * y:.1f}"

    def _path(self, points: Sequence[tuple[float, float]]) -> str:
        return " ".join(f"{self._x(x)},{self._y(y)}" for x, y in points)
