"""Fitting the MaxEnt to labelled responses."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from extraction.confidence.families import family
from extraction.confidence.model import PIPELINE_PREFIX, ConfidenceModel
from extraction.records import Features

_RAREST = 3  # A feature seen less often than this is noise, and would only swell the model.
_PRIOR_VARIANCE = 0.2
_ANCHORED_VARIANCE = 0.05


@dataclass(frozen=True)
class Example:
    features: Features
    correct: bool
    entity: str  # Held-out sets are split by this.
    weight: float = 1.0


def fit(examples: Sequence[Example], families: Collection[str] | None = None) -> ConfidenceModel:
    """Fit from nothing, on the given families of features or on all."""
    pipelines = pipeline_records(examples)
    rows = [example.features | pipelines.get(_pipeline(example.features), {}) for example in examples]
    seen = Counter(name for row in rows for name in row)
    kept = {name for name, n in seen.items() if n >= _RAREST and (families is None or family(name) in families)}
    labels = [example.correct for example in examples]
    if not kept or len(set(labels)) < 2:
        return ConfidenceModel({}, float(np.log((sum(labels) + 1) / (len(labels) - sum(labels) + 1))))
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform([{name: row[name] for name in row if name in kept} for row in rows])
    maxent = LogisticRegression(C=_PRIOR_VARIANCE, solver="newton-cg", tol=1e-4, max_iter=200)
    maxent.fit(matrix, labels, sample_weight=[example.weight for example in examples])
    weights = dict(zip(vectoriser.feature_names_, maxent.coef_[0].round(4).tolist(), strict=True))
    return ConfidenceModel(weights, round(float(maxent.intercept_[0]), 4), pipelines)


def refit(anchor: ConfidenceModel, examples: Sequence[Example]) -> ConfidenceModel:
    """Fit with a Gaussian prior centred on the anchor's weights, so that a few labels move it only a little.

    scikit-learn cannot centre its prior, so SciPy minimises the same loss.
    """
    if not examples:
        return anchor
    rows = [example.features for example in examples]
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform([row | {"": 1.0} for row in rows])
    offset = anchor.log_odds(rows)
    labels = np.array([example.correct for example in examples], float)
    importance = np.array([example.weight for example in examples])

    def loss(change: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = offset + matrix @ change
        pull = change / _ANCHORED_VARIANCE
        total = importance @ (np.logaddexp(0, log_odds) - labels * log_odds) + pull @ change / 2
        return total, matrix.T @ (importance * (expit(log_odds) - labels)) + pull

    solution = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
    changes = dict(zip(vectoriser.feature_names_, solution.tolist(), strict=True))
    bias = anchor.bias + changes.pop("")
    moved = {name: round(anchor.weights.get(name, 0.0) + change, 4) for name, change in changes.items()}
    return replace(anchor, weights=anchor.weights | moved, bias=bias)


def pipeline_records(examples: Sequence[Example]) -> dict[str, Features]:
    """Each pipeline's precision, and its recall of all the correct responses that any pipeline gave."""
    given = Counter(_pipeline(example.features) for example in examples)
    right = Counter(_pipeline(example.features) for example in examples if example.correct)
    records = {}
    for pipeline in filter(None, given):
        precision, recall = right[pipeline] / given[pipeline], right[pipeline] / max(right.total(), 1)
        records[pipeline] = {
            "pipeline_precision": precision,
            "pipeline_recall": recall,
            "pipeline_fmeasure": 2 * precision * recall / (precision + recall or 1),
        }
    return records


def _pipeline(features: Features) -> str:
    return next((name.removeprefix(PIPELINE_PREFIX) for name in features if name.startswith(PIPELINE_PREFIX)), "")
