"""Answer keys that list each true fill with its accepted spellings, one JSON object a line."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from extraction.errors import InputError
from extraction.evaluation.metrics import Score
from extraction.formats.files import open_path
from extraction.slots import SLOTS
from extraction.text import terms

_LEVEL = re.compile(r"(city|cities|stateorprovince|statesorprovinces|country|countries)_of")


@dataclass(frozen=True, eq=False)
class Answer:
    query_id: str
    slot: str
    spellings: frozenset[str]
    required: bool  # A doubtful answer neither earns nor costs.


@lru_cache(maxsize=100_000)
def spelling(value: str) -> str:
    return "".join(terms(re.sub(r"^the |['’]s$", "", value.strip(), flags=re.IGNORECASE)))


class AnswerKey:
    def __init__(self, slots: Iterable[str], answers: Iterable[Answer]) -> None:
        self.slots = frozenset(slots)
        self.answers = list(answers)
        grouped = {slot: slot if slot in self.slots else _LEVEL.sub("place_of", slot) for slot in SLOTS}
        self._scored_as = {slot: name for slot, name in grouped.items() if name in self.slots}
        self._by_slot: dict[tuple[str, str | None], list[Answer]] = defaultdict(list)
        for answer in self.answers:
            self._by_slot[answer.query_id, answer.slot].append(answer)

    def scored_as(self, slot: str) -> str | None:
        """The key's name for a slot, which may merge city, state and country. None if the key does not cover it."""
        return self._scored_as.get(slot)

    def has_answer(self, query_id: str, slot: str) -> bool:
        return (query_id, self.scored_as(slot)) in self._by_slot

    def matches(self, query_id: str, slot: str, value: str) -> list[Answer]:
        """The answers that accept this value, required ones first."""
        written = spelling(value)
        found = (a for a in self._by_slot.get((query_id, self.scored_as(slot)), ()) if written in a.spellings)
        return sorted(found, key=lambda answer: not answer.required)

    def label(self, query_id: str, slot: str, value: str) -> bool | None:
        """Whether a value is correct, or None where the key does not say."""
        found = self.matches(query_id, slot, value)
        if self.scored_as(slot) is None or (found and not found[0].required):
            return None
        return bool(found)

    def score(self, fills: Iterable[tuple[str, str, str]], query_ids: set[str] | None = None) -> Score:
        """Score (query id, slot, value) triples, best first. A second fill for one answer is wrong."""
        used: set[Answer] = set()
        tally: Counter[bool] = Counter()
        for query_id, slot, value in fills:
            answer = next((a for a in self.matches(query_id, slot, value) if a not in used), None)
            used |= {answer} if answer else set()
            if self.scored_as(slot) and (answer is None or answer.required):
                tally[answer is not None] += 1
        wanted = sum(a.required and (query_ids is None or a.query_id in query_ids) for a in self.answers)
        return Score(tally[True], tally.total(), wanted)


def read_answer_key(path: Path) -> AnswerKey:
    with open_path(path) as file:
        return parse_answer_key(str(path), file.read())


def parse_answer_key(name: str, data: bytes) -> AnswerKey:
    try:
        header, *rows = (json.loads(line) for line in data.splitlines() if line.strip())
        answers = [Answer(r["query"], r["slot"], frozenset(map(spelling, r["accept"])), r["required"]) for r in rows]
        return AnswerKey(header["slots"], answers)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = 'not an answer key: expected a line with "slots", then lines with query, slot, accept and required'
        raise InputError(name, cause) from error
