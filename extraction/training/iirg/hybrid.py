"""Training for the hybrid run: a classifier for each slot, on its correct and wrong candidates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from typing import NamedTuple

from extraction.pipelines.iirg.hybrid import Candidate, Hybrid, NarrowedHybrid
from extraction.pipelines.iirg.naive_bayes import Data
from extraction.pipelines.iirg.patterns import ExpectedTypes, pattern_of
from extraction.slots import slots_taking
from extraction.training.iirg.examples import Example, expected_types, generate_patterns
from extraction.training.iirg.window_search import WIDEST_WINDOWS, Row, best_window, fit_window
from extraction.training.lessons import Lesson
from extraction.training.split import held_back

_TESTED_ONE_IN = 3


class _Labelled(NamedTuple):
    candidate: Candidate
    labels: dict[str, bool]
    tested: bool


def train_hybrid(lessons: Sequence[Lesson]) -> Data:
    labelled = list(_label(lessons, Hybrid))
    types = expected_types(_examples(labelled))
    rows = _rows(labelled, Hybrid, ExpectedTypes(types))
    return {"expected_types": types, "slots": _classifiers(rows, rows)}


def train_narrowed_hybrid(lessons: Sequence[Lesson]) -> Data:
    labelled = list(_label(lessons, NarrowedHybrid))
    types = expected_types(_examples(labelled))
    patterns = generate_patterns(_examples(labelled))
    # The search must not be scored on documents that gave its patterns.
    search_patterns = generate_patterns(_examples(item for item in labelled if not item.tested))
    final = _rows(_narrowed(labelled, patterns), NarrowedHybrid, ExpectedTypes(types))
    search = _rows(_narrowed(labelled, search_patterns), NarrowedHybrid, ExpectedTypes(types))
    return {"expected_types": types, "patterns": patterns, "slots": _classifiers(search, final)}


def _label(lessons: Iterable[Lesson], run: type[Hybrid]) -> Iterator[_Labelled]:
    for lesson in lessons:
        tested = held_back(lesson.analysis.document.id, _TESTED_ONE_IN)
        for candidate in run.candidates(lesson.analysis):
            target, value = candidate.target, candidate.value
            labels = lesson.labelled_pairs.get((target, value))
            if labels is None:  # Found by a regular expression, and so not among the sentence's mentions.
                asked = ((slot, lesson.label(target, slot, value)) for slot in slots_taking(target.kind, value.kind))
                labels = {slot: label for slot, label in asked if label is not None}
            yield _Labelled(candidate, labels, tested)


def _examples(labelled: Iterable[_Labelled]) -> Iterator[Example]:
    for candidate, labels, _ in labelled:
        yield from (Example(candidate.target, slot, candidate.value) for slot, correct in labels.items() if correct)


def _narrowed(labelled: Iterable[_Labelled], patterns: dict[str, list[str]]) -> Iterator[_Labelled]:
    known = {(slot, pattern) for slot, some in patterns.items() for pattern in some}
    for item in labelled:
        pattern = pattern_of(item.candidate.target, item.candidate.value)
        yield item._replace(labels={slot: label for slot, label in item.labels.items() if (slot, pattern) in known})


def _rows(labelled: Iterable[_Labelled], run: type[Hybrid], expected: ExpectedTypes) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for candidate, labels, tested in labelled:
        if slots := [slot for slot in expected.slots(candidate.target, candidate.value) if slot in labels]:
            attributes = run.attributes(candidate, *WIDEST_WINDOWS)
            for slot in slots:
                rows[slot].append(Row(attributes, labels[slot], tested))
    return rows


def _classifiers(search: dict[str, list[Row]], final: dict[str, list[Row]]) -> Data:
    classifiers = {}
    for slot in sorted(search):
        if best := best_window(search[slot]):
            window, score = best
            classifier = fit_window(final[slot], window)
            classifiers[slot] = {"window": list(window), "score": list(astuple(score)), "classifier": classifier}
    return classifiers
