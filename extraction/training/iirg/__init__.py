"""Training for the runs of Byrne, Fenlon and Dunnion. Each learner returns plain data for the pipeline of its name."""

from collections.abc import Callable, Sequence
from functools import partial

from extraction.pipelines.iirg.hybrid import Hybrid, NarrowedHybrid
from extraction.pipelines.iirg.naive_bayes import Data
from extraction.pipelines.iirg.patterns import GeneratedPatterns
from extraction.pipelines.iirg.slot_classifier import Iirg1, Iirg2
from extraction.training.iirg.hybrid import train_hybrid, train_narrowed_hybrid
from extraction.training.iirg.submitted_runs import train_patterns, train_slot_classifier
from extraction.training.iirg.window_search import table_4
from extraction.training.lessons import Lesson

__all__ = ["LEARNERS", "table_4"]

LEARNERS: dict[str, Callable[[Sequence[Lesson]], Data]] = {
    Iirg1.name: partial(train_slot_classifier, window=Iirg1.window),
    Iirg2.name: partial(train_slot_classifier, window=Iirg2.window),
    GeneratedPatterns.name: train_patterns,
    Hybrid.name: train_hybrid,
    NarrowedHybrid.name: train_narrowed_hybrid,
}
