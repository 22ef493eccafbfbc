"""Fits Naive Bayes with scikit-learn, and writes it as plain data."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.naive_bayes import CategoricalNB

from extraction.pipelines.iirg.attributes import Attributes
from extraction.pipelines.iirg.naive_bayes import Data

_SMOOTHING = 0.1
_LEAST_VARIANCE = 0.02  # Or a class whose few values are all one token long would rule out any other length.


def fit_naive_bayes(
    rows: Sequence[Attributes], labels: Sequence[str] | Sequence[bool], names: Iterable[str], most_values: int
) -> Data:
    """Fit the named attributes. Each keeps at most `most_values` categories, and pools the rest."""
    classes, members, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    categorical, normal = {}, {}
    for name in names:
        column = [row[name] for row in rows]
        if isinstance(column[0], str):
            categorical[name] = _fit_categorical(column, members, 1 / sizes[members], most_values)
        else:
            normal[name] = _fit_normal(np.array(column, float), members, sizes)
    log_priors = np.log(sizes / len(rows)).round(3).tolist()
    return {"classes": classes.tolist(), "log_priors": log_priors, "categorical": categorical, "normal": normal}


def _fit_categorical(column: list[str | float], members: np.ndarray, shares: np.ndarray, most_values: int) -> Data:
    numbers = {value: number for number, value in enumerate(dict.fromkeys(column))}
    codes = np.array([numbers[value] for value in column])
    # Every class has an equal say in what is kept, or the words that mark a rare one would be pooled.
    usual = np.argsort(-np.bincount(codes, shares), kind="stable")
    kept = usual[np.bincount(codes)[usual] > 1][:most_values]
    recoded = np.full(len(numbers), len(kept))
    recoded[kept] = np.arange(len(kept))
    model = CategoricalNB(alpha=_SMOOTHING, min_categories=len(kept) + 1).fit(recoded[codes, None], members)
    values = list(numbers)
    return {
        "values": [values[number] for number in kept],
        "log_probabilities": model.feature_log_prob_[0].T.round(2).tolist(),
    }


def _fit_normal(column: np.ndarray, members: np.ndarray, sizes: np.ndarray) -> Data:
    mean = np.bincount(members, column) / sizes
    variance = np.bincount(members, (column - mean[members]) ** 2) / sizes
    return {"mean": mean.round(3).tolist(), "variance": variance.clip(_LEAST_VARIANCE).round(3).tolist()}
