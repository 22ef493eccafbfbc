"""Fitting the MaxEnt to labelled responses."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from extraction.confidence.families import family
from extraction.confidence.model import PIPELINE_PREFIX, ConfidenceModel
from extraction.evaluation.metrics import Score
from extraction.records import Features

_RAREST = 3  # A feature seen less often than this is noise, and would only swell the model.
_PRIOR_VARIANCE = 0.2
_ANCHORED_VARIANCE = 0.02
RECORD = ("pipeline_precision", "pipeline_recall", "pipeline_fmeasure")


@dataclass(frozen=True)
class Example:
    features: Features
    correct: bool
    entity: str  # Held-out sets are split by this.
    weight: float = 1.0


def fit(
    examples: Sequence[Example], families: Collection[str] | None = None, variance: float = _PRIOR_VARIANCE
) -> ConfidenceModel:
    return Table(examples).fit(np.ones(len(examples), bool), families, variance)


def refit(
    anchor: ConfidenceModel, examples: Sequence[Example], variance: float = _ANCHORED_VARIANCE
) -> ConfidenceModel:
    return Table(examples).refit(anchor, np.ones(len(examples), bool), variance=variance)


class Table:
    """Examples as a matrix, built once for many fits. `rows` is a mask over them."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._features = features = [example.features for example in examples]
        self.correct = np.array([example.correct for example in examples], bool)
        self.weights = np.array([example.weight for example in examples], float)
        column_of: dict[str, int] = defaultdict(count().__next__)
        columns = np.fromiter(map(column_of.__getitem__, chain.from_iterable(features)), np.int32)
        values = np.fromiter(chain.from_iterable(map(dict.values, features)), float)
        starts = np.cumsum([0, *map(len, features)], dtype=np.int32)
        self.names = list(column_of)
        self.matrix = sparse.csr_array((values, columns, starts), shape=(len(features), len(self.names)))

    def score(self, model: ConfidenceModel, rows: np.ndarray) -> np.ndarray:
        return expit(self._log_odds(model, rows))

    def fit(
        self, rows: np.ndarray, families: Collection[str] | None = None, variance: float = _PRIOR_VARIANCE
    ) -> ConfidenceModel:
        """Fit from nothing, on the given families of features or on all."""
        from sklearn.linear_model import LogisticRegression  # Two seconds that web processes can do without.

        labels, row_pipelines = self.correct[rows], self._pipelines[rows].tolist()
        pipelines = pipeline_records(row_pipelines, labels.tolist())
        records = {name: list(record.values()) for name, record in pipelines.items()}
        record_columns = np.reshape([records.get(name, [0, 0, 0]) for name in row_pipelines], (-1, 3))
        matrix = sparse.hstack([self.matrix[rows], sparse.csr_array(record_columns)], "csr", float)
        names = [*self.names, *RECORD]
        common = np.flatnonzero(np.bincount(matrix.indices) >= _RAREST).tolist()
        kept = [column for column in common if families is None or family(names[column]) in families]
        if not kept or labels.all() or not labels.any():
            return ConfidenceModel({}, float(np.log((labels.sum() + 1) / ((~labels).sum() + 1))))
        maxent = LogisticRegression(C=variance, solver="newton-cg", tol=1e-4, max_iter=200)
        maxent.fit(matrix[:, kept], labels, sample_weight=self.weights[rows])
        weights = dict(sorted(zip((names[column] for column in kept), maxent.coef_[0].round(4).tolist(), strict=True)))
        return ConfidenceModel(weights, round(float(maxent.intercept_[0]), 4), pipelines)

    def refit(
        self,
        anchor: ConfidenceModel,
        rows: np.ndarray,
        correct: np.ndarray | None = None,
        variance: float = _ANCHORED_VARIANCE,
    ) -> ConfidenceModel:
        """Fit with a Gaussian prior centred on the anchor's weights, so that a few labels move it only a little.

        scikit-learn cannot centre its prior, so SciPy minimises the same loss. `correct` replaces the table's labels.
        """
        if not rows.any():
            return anchor
        matrix = sparse.hstack([self.matrix[rows], sparse.csr_array(np.ones((rows.sum(), 1)))], "csr")
        offset, importance = self._log_odds(anchor, rows), self.weights[rows]
        labels = (self.correct if correct is None else correct)[rows]

        def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
            log_odds = offset + matrix @ change
            pull = change / variance
            total = importance @ (np.logaddexp(0, log_odds) - labels * log_odds) + pull @ change / 2
            return total, matrix.T @ (importance * (expit(log_odds) - labels)) + pull

        solution = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
        *changes, bias_change = solution.tolist()
        pairs = zip(self.names, changes, strict=True)
        moved = {name: round(anchor.weights.get(name, 0.0) + change, 4) for name, change in pairs if change}
        return replace(anchor, weights=anchor.weights | moved, bias=round(anchor.bias + bias_change, 4))

    def _log_odds(self, model: ConfidenceModel, rows: np.ndarray) -> np.ndarray:
        weight = model._effective_weights.get
        return model.bias + (self.matrix @ np.array([weight(name, 0.0) for name in self.names]))[rows]

    @cached_property
    def _pipelines(self) -> np.ndarray:
        return np.array([_pipeline(features) for features in self._features], str)


def pipeline_records(pipelines: Sequence[str], correct: Sequence[bool]) -> dict[str, Features]:
    """Each pipeline's precision, and its recall of all the correct responses that any pipeline gave."""
    given = Counter(pipelines)
    right = Counter(pipeline for pipeline, is_right in zip(pipelines, correct, strict=True) if is_right)
    scores = {pipeline: Score(right[pipeline], given[pipeline], right.total()) for pipeline in filter(None, given)}
    return {name: dict(zip(RECORD, score.figures().values(), strict=True)) for name, score in scores.items()}


def _pipeline(features: Features) -> str:
    return next((name.removeprefix(PIPELINE_PREFIX) for name in features if name.startswith(PIPELINE_PREFIX)), "")
