"""Comparing a new model with the live one on entities that neither saw.

Both were trained on most of the labelled entities. So for each fold of entities, each model is fitted again from its
own labels without that fold, and these two stand-ins score the fold.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from extraction.confidence.fitting import Table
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


def compare(
    anchor: ConfidenceModel, table: Table, labels: Sequence[Label], earlier: Mapping[str, bool]
) -> Comparison | None:
    """`earlier` holds the live model's verdicts. With one entity there is nothing to hold out."""
    entities, entity_of = np.unique([label.query_id for label in labels], return_inverse=True)
    if len(entities) < 2:
        return None
    then = [earlier.get(_subject(label)) for label in labels]
    known_then, correct_then = np.array([verdict is not None for verdict in then]), np.array(then, bool)
    before, after = np.zeros((2, len(labels)))
    for fold in range(min(FOLDS, len(entities))):
        unseen = entity_of % FOLDS == fold
        before[unseen] = table.score(table.refit(anchor, known_then & ~unseen, correct_then), unseen)
        after[unseen] = table.score(table.refit(anchor, ~unseen), unseen)
    return Comparison(brier(before, table.correct, table.weights), brier(after, table.correct, table.weights), after)


def _subject(label: Label) -> str:
    return str(label.fill_id) if label.inherited else f"{label.fill_id} evidence"
