"""Comparing a new model with the live one on entities that neither saw.

Both were trained on most of the labelled entities. So for each fold of entities, each model is fitted again from its
own labels without that fold, and these two stand-ins score the fold.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from extraction.confidence.fitting import Example, refit
from extraction.confidence.model import ConfidenceModel
from extraction.evaluation.metrics import brier
from kbpweb.review.labels import Label

FOLDS = 5


@dataclass(frozen=True)
class Comparison:
    brier_before: float
    brier_after: float
    held_out: np.ndarray  # The new model's confidence in each labelled response, out of fold.

    @property
    def no_worse(self) -> bool:
        return self.brier_after <= self.brier_before


def verdicts_of(labels: Sequence[Label]) -> dict[str, bool]:
    """What a version must remember of its labels. Responses do not outlive a run, so they go by fill."""
    return {_subject(label): label.correct for label in labels}


def compare(anchor: ConfidenceModel, labels: Sequence[Label], earlier: Mapping[str, bool]) -> Comparison | None:
    """`earlier` holds the live model's verdicts. With one entity there is nothing to hold out."""
    entities, entity_of = np.unique([label.query_id for label in labels], return_inverse=True)
    if len(entities) < 2:
        return None
    folds = entity_of % FOLDS
    now = [label.example() for label in labels]
    then = [
        replace(example, correct=earlier[subject]) if subject in earlier else None
        for example, subject in zip(now, map(_subject, labels), strict=True)
    ]
    before, after = (_out_of_fold(anchor, examples, labels, folds) for examples in (then, now))
    correct, weights = [label.correct for label in labels], np.array([label.weight for label in labels])
    return Comparison(brier(before, correct, weights), brier(after, correct, weights), after)


def _out_of_fold(
    anchor: ConfidenceModel, examples: Sequence[Example | None], labels: Sequence[Label], folds: np.ndarray
) -> np.ndarray:
    confidences = np.zeros(len(labels))
    for fold in np.unique(folds):
        model = refit(anchor, [example for row in np.flatnonzero(folds != fold) if (example := examples[row])])
        confidences[folds == fold] = model.score([labels[row].features for row in np.flatnonzero(folds == fold)])
    return confidences


def _subject(label: Label) -> str:
    return str(label.fill_id) if label.inherited else f"{label.fill_id} evidence"
