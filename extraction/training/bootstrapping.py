"""Grows patterns from seed facts. Patterns find new pairs, and those pairs find new patterns.

Against drift: a pattern needs a true seed of its own, found pairs count half and never for the pattern that found
them, known counter-examples count against it, and a pair that two slots claim is not used.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

from extraction.analysis.model import Mention
from extraction.pipelines.bootstrapped import LEAST_PRECISION, Tallies, precision
from extraction.pipelines.companions import city_slot
from extraction.slots import slots_taking
from extraction.training.keys import spelling
from extraction.training.lessons import Lesson

_ROUNDS = 3
_LEAST_SUPPORT = 1.5
_FOUND_WEIGHT = 0.5
_TRUSTED_PRECISION = 0.7  # Only patterns this good may add pairs.

Pair = tuple[str, str]
Rule = tuple[str, str]  # A pattern and a slot.


def bootstrap(
    pattern_of: Callable[[Mention, Mention], str | None], lessons: Sequence[Lesson], start: Tallies | None = None
) -> Tallies:
    """`start` holds patterns learnt elsewhere. These lessons add to them, and to the evidence for and against each."""
    matches = _matches(pattern_of, lessons)
    earlier = {(pattern, slot): tally for pattern, slots in (start or {}).items() for slot, tally in slots.items()}
    matches = {rule: pairs for rule, pairs in matches.items() if rule in earlier or any(pairs.values())}
    accepted: dict[Rule, Sequence[float]] = dict(earlier)
    finders: dict[Pair, set[Rule]] = {}
    for _ in range(_ROUNDS):
        for rule, pairs in matches.items():
            labels = list(pairs.values())
            found = sum(_vouched_for(rule, finders.get(pair, set())) for pair in pairs if pairs[pair] is None)
            right, wrong = earlier.get(rule, (0, 0))
            right, wrong = right + labels.count(True) + _FOUND_WEIGHT * found, wrong + labels.count(False)
            if rule in earlier or (right >= _LEAST_SUPPORT and precision(right, wrong) >= LEAST_PRECISION):
                accepted[rule] = [right, wrong]
        finders = defaultdict(set)
        for rule, tally in accepted.items():
            if precision(*tally) >= _TRUSTED_PRECISION:
                for pair in matches.get(rule, ()):
                    finders[pair].add(rule)
    tallies: dict[str, dict[str, Sequence[float]]] = defaultdict(dict)
    for (pattern, slot), tally in sorted(accepted.items()):
        tallies[pattern][slot] = tally
    return dict(tallies)


def _vouched_for(rule: Rule, finders: set[Rule]) -> bool:
    return bool(finders - {rule}) and all(slot == rule[1] for _, slot in finders)


def _matches(
    pattern_of: Callable[[Mention, Mention], str | None], lessons: Sequence[Lesson]
) -> dict[Rule, dict[Pair, bool | None]]:
    matches: dict[Rule, dict[Pair, bool | None]] = defaultdict(dict)
    for lesson in lessons:
        for subject, value in (pair for sentence in lesson.analysis.sentences for pair in sentence.pairs()):
            slots = slots_taking(subject.kind, value.kind)
            if slots and subject.entity is not value.entity and (pattern := pattern_of(subject, value)):
                labels = lesson.labelled_pairs.get((subject, value), {})
                for slot in slots:
                    matches[pattern, city_slot(slot)][spelling(subject.referent), spelling(value.referent)] = (
                        labels.get(slot)
                    )
    return matches
