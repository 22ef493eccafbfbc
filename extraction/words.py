"""Word lists, read from data/words.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

DATA = files("extraction") / "data"
KIN_LISTS = ("spouse", "child", "parent", "sibling", "relative")


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


def entries(listing: str) -> list[str]:
    """Split a comma-separated list that may be wrapped anywhere."""
    return [" ".join(entry.split()) for entry in listing.split(",") if entry.strip()]


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(entries(table("words")[name]))
