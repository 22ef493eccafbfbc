"""Features in plain words, for the pages that explain a confidence."""

from collections import defaultdict
from collections.abc import Iterable

from extraction.confidence.families import FURTHER, TABLE_2
from extraction.slots import SLOTS


def describe_feature(name: str) -> str:
    family, _, value = name.partition("=")
    details = [SLOTS[part].label if part in SLOTS else part for part in value.split("|") if part]
    return f"{_meaning(family)} ({', '.join(details)})" if details else _meaning(family)


def reasons(contributions: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    """Add up the features that mean the same to a reviewer, largest effect first."""
    totals: dict[str, float] = defaultdict(float)
    for name, effect in contributions:
        totals[_meaning(name.partition("=")[0].removeprefix("best_"))] += effect
    return sorted(totals.items(), key=lambda reason: -abs(reason[1]))


def _meaning(family: str) -> str:
    return TABLE_2.get(family) or FURTHER.get(family, family)
