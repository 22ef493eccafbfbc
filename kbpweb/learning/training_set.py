"""A collection's labels, ready for fitting and for comparing two models on entities that neither saw."""

from collections.abc import Mapping, Sequence

import numpy as np

from extraction.confidence.fitting import Example, Table
from extraction.confidence.model import ConfidenceModel
from extraction.evaluation.metrics import brier
from kbpweb.review.labels import Label

FOLDS = 5

Verdicts = Mapping[str, bool]  # By subject: a fill's id, or that of a fill's rejected evidence. Both outlive a run.


class TrainingSet:
    def __init__(self, anchor: ConfidenceModel, labels: Sequence[Label]) -> None:
        subjects = [str(label.fill_id) if label.inherited else f"{label.fill_id} evidence" for label in labels]
        self.verdicts = {subject: label.correct for subject, label in zip(subjects, labels, strict=True)}
        place = {subject: position for position, subject in enumerate(self.verdicts)}
        self._anchor, self._subject_of = anchor, np.array([place[subject] for subject in subjects])
        entities, entity_of = np.unique([label.query_id for label in labels], return_inverse=True)
        self.entities, self._fold_of = len(entities), entity_of % FOLDS
        self.table = Table([Example(label.features, label.correct, str(label.query_id)) for label in labels])
        self._every_row = np.ones(len(labels), bool)
        # People come to a fill by its strongest response, so that one carries the verdict. Weaker ones get labelled
        # mostly when a strong one is beside them, and would teach the model that weak responses are right.
        scores = self.table.score(anchor, self._every_row)
        strongest = scores == self._strongest(scores)[self._subject_of]
        self.table.weights = strongest / np.bincount(self._subject_of, strongest)[self._subject_of]

    def fit(self) -> ConfidenceModel:
        return self.table.refit(self._anchor, self._every_row)

    def held_out(self, verdicts: Verdicts) -> dict[str, float]:
        """Each subject's confidence under the model that these verdicts give when its fold of entities is left out."""
        given = [verdicts.get(subject) for subject in self.verdicts]
        known = np.array([verdict is not None for verdict in given])[self._subject_of]
        correct, scores = np.array(given, bool)[self._subject_of], np.zeros(len(known))
        for fold in np.unique(self._fold_of):
            unseen = self._fold_of == fold
            scores[unseen] = self.table.score(self.table.refit(self._anchor, known & ~unseen, correct), unseen)
        return dict(zip(self.verdicts, self._strongest(scores).tolist(), strict=True))

    def brier(self, confidences: Mapping[str, float]) -> float | None:
        """None with one entity, where leaving it out leaves nothing to compare."""
        return brier(list(confidences.values()), list(self.verdicts.values())) if self.entities > 1 else None

    def _strongest(self, scores: np.ndarray) -> np.ndarray:
        highest = np.zeros(len(self.verdicts))
        np.maximum.at(highest, self._subject_of, scores)
        return highest
