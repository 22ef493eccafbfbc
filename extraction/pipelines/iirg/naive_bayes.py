"""A trained Naive Bayes classifier, read from plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from extraction.pipelines.iirg.attributes import Attributes

Data = dict[str, Any]


class NaiveBayes:
    """Each categorical attribute has a row of log probabilities for each of its values, and a last for all others."""

    def __init__(self, data: Data) -> None:
        self.classes: list[Any] = data["classes"]
        self.log_priors = np.array(data["log_priors"])
        self._categorical = {
            name: ({value: row for row, value in enumerate(table["values"])}, np.array(table["log_probabilities"]))
            for name, table in data["categorical"].items()
        }
        self._normal = {name: np.array([fit["mean"], fit["variance"]]) for name, fit in data["normal"].items()}
        self.attributes = [*self._categorical, *self._normal]

    def log_likelihoods(self, name: str, rows: Sequence[Attributes]) -> np.ndarray:
        """What one attribute says of each row and class."""
        if name in self._normal:
            mean, variance = self._normal[name]
            numbers = np.array([row[name] for row in rows], float)[:, None]
            return -((numbers - mean) ** 2 / variance + np.log(2 * np.pi * variance)) / 2
        positions, table = self._categorical[name]
        return table[[positions.get(row[name], -1) for row in rows]]

    def probabilities(self, rows: Sequence[Attributes]) -> np.ndarray:
        joint = sum((self.log_likelihoods(name, rows) for name in self.attributes), self.log_priors)
        return np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True))
