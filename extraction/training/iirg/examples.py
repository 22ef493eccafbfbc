"""Training sentences with target and value marked, and what is generated from them (section 2.1)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from extraction.analysis.model import Mention
from extraction.pipelines.iirg.passages import Rank, named_values, ranked_passages
from extraction.pipelines.iirg.patterns import pattern_of
from extraction.training.lessons import Lesson

# A key does not say which sentence states a fact, and a pattern seen once is usually from one that does not.
_FEWEST_SIGHTINGS = 2


class Example(NamedTuple):
    target: Mention
    slot: str
    value: Mention


def examples_of(lessons: Iterable[Lesson]) -> list[Example]:
    """Every correct value in a sentence that refers to its target."""
    return [
        Example(target, slot, value)
        for lesson in lessons
        for passage in ranked_passages(lesson.analysis, Rank.LINKED)
        for value in named_values(passage.sentence)
        if (target := passage.pair_with_target(value))
        for slot, correct in lesson.labelled_pairs.get((target, value), {}).items()
        if correct
    ]


def expected_types(examples: Iterable[Example]) -> dict[str, str]:
    """The commonest type of each slot's values."""
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        kinds[example.slot][example.value.kind.value] += 1
    return {slot: kinds[slot].most_common(1)[0][0] for slot in sorted(kinds)}


def generate_patterns(examples: Iterable[Example]) -> dict[str, list[str]]:
    sightings = Counter((example.slot, pattern_of(example.target, example.value)) for example in examples)
    patterns = defaultdict(list)
    for (slot, pattern), count in sorted(sightings.items()):
        if count >= _FEWEST_SIGHTINGS:
            patterns[slot].append(pattern)
    return dict(patterns)
