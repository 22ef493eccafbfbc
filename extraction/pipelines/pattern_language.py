"""Reads the pattern files in data/patterns. Their syntax is set out at the top of tokens.txt."""

import re
from collections import defaultdict
from dataclasses import dataclass

from extraction.slots import SLOTS, Kind
from extraction.words import DATA, words

_LABELS = {"ORG": "ORG|SCHOOL", "TITLE": "TITLE|LEADER", "PLACE": "CITY|STATE|COUNTRY"}
_GAP = r"(?:(?!_/PER )\S+ ){0,7}"
_REPEATS = {"": "", "?": "?", "*": "{0,8}"}


@dataclass(frozen=True)
class Pattern:
    source: str
    slot: str
    value_first: bool
    value: re.Pattern[str]
    before: re.Pattern[str] | None
    between: re.Pattern[str]
    after: re.Pattern[str]

    def matches(self, before: str, between: str, after: str, value: str) -> bool:
        """Each argument is a run of units, each unit followed by a space."""
        return bool(
            self.between.fullmatch(between)
            and self.value.fullmatch(value)
            and self.after.match(after)
            and (self.before is None or self.before.search(" " + before))
        )


def spaced(units: list[str]) -> str:
    return " ".join(units) + " " if units else ""


def read_patterns(name: str) -> dict[tuple[Kind, Kind], list[Pattern]]:
    """Return a file's patterns by the kinds of subject and value that they can join."""
    macros: dict[str, str] = {}
    slots: list[str] = []
    patterns = defaultdict(list)
    for line in map(str.strip, (DATA / "patterns" / name).read_text("utf-8").splitlines()):
        if line.startswith(("per:", "org:")):
            slots = line.split()
        elif definition := re.fullmatch(r"@(\w+) := (.+)", line):
            macros[definition[1]] = _compile(definition[2].split(), macros)
        elif line and not line.startswith("#"):
            for slot in slots:
                pattern = _pattern(line, slot, macros)
                for kind in SLOTS[slot].kinds:
                    patterns[SLOTS[slot].entity_type, kind].append(pattern)
    return dict(patterns)


def _pattern(line: str, slot: str, macros: dict[str, str]) -> Pattern:
    items = line.split()
    subject, value = items.index("Q"), next(i for i, item in enumerate(items) if item.partition(":")[0] == "V")
    left, right = sorted((subject, value))
    return Pattern(
        line,
        slot,
        value < subject,
        re.compile(_compile([items[value].partition(":")[2] or "_"], macros)),
        re.compile(f" {_compile(items[:left], macros)}$") if left else None,
        re.compile(_compile(items[left + 1 : right], macros)),
        re.compile(_compile(items[right + 1 :], macros)),
    )


def _compile(items: list[str], macros: dict[str, str]) -> str:
    parts = []
    for item in items:
        repeat = item[-1] if len(item) > 1 and item[-1] in "?*" else ""
        item = item.removesuffix(repeat)
        if item in ("[", "|", "]"):
            parts.append({"[": "(?:", "|": "|", "]": ")"}[item] + _REPEATS[repeat])
        elif item == "...":
            parts.append(_GAP)
        else:
            choices = "|".join(_choice(choice, macros) for choice in item.lstrip("!").split("|"))
            parts.append(f"(?!{choices})" if item.startswith("!") else f"(?:{choices}){_REPEATS[repeat]}")
    return "".join(parts)


def _choice(choice: str, macros: dict[str, str]) -> str:
    if choice == "_":
        return r"\S+ "
    if choice.isupper():
        return rf"[^ /]+/(?:{_LABELS.get(choice, choice)}) "
    if choice.startswith("@") and choice[1:] in macros:
        return f"(?:{macros[choice[1:]]})"
    spellings = sorted(words(choice[1:])) if choice.startswith("@") else [choice]
    return f"(?:{'|'.join(map(re.escape, spellings))})(?:/[A-Z]+)? "
