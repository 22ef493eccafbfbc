"""Training for IIRG1, IIRG2 and IIRG3, which learn from correct values alone."""

from collections.abc import Sequence

from extraction.pipelines.iirg.attributes import Window, value_attributes
from extraction.pipelines.iirg.naive_bayes import Data
from extraction.pipelines.iirg.slot_classifier import TAGGED_KINDS
from extraction.training.iirg.examples import examples_of, expected_types, generate_patterns
from extraction.training.iirg.fitting import fit_naive_bayes
from extraction.training.lessons import Lesson

_MOST_VALUES = 400


def train_slot_classifier(lessons: Sequence[Lesson], window: Window) -> Data:
    examples = [example for example in examples_of(lessons) if example.value.kind in TAGGED_KINDS]
    rows = [value_attributes(example.value, window) for example in examples]
    slots = [example.slot for example in examples]
    classifier = fit_naive_bayes(rows, slots, rows[0], _MOST_VALUES) if rows else None
    return {"expected_types": expected_types(examples), "classifier": classifier}


def train_patterns(lessons: Sequence[Lesson]) -> Data:
    examples = examples_of(lessons)
    return {"expected_types": expected_types(examples), "patterns": generate_patterns(examples)}
