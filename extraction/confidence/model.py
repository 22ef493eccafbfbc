"""The MaxEnt confidence model, as named weights."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import repeat
from operator import mul
from typing import Any

import numpy as np

from extraction.records import Features

FEATURE_VERSION = 1
PIPELINE_PREFIX = "pipeline_name="


@dataclass(frozen=True)
class ConfidenceModel:
    weights: dict[str, float]
    bias: float = 0.0
    # Each pipeline's precision, recall and F-measure. They come from labels, so they belong to the model.
    pipelines: dict[str, Features] = field(default_factory=dict)
    tau: float = 0.0
    eta: float = 0.0
    feature_version: int = FEATURE_VERSION

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "ConfidenceModel":
        return cls(**data)

    def score(self, rows: Sequence[Features]) -> np.ndarray:
        """The probability that each response is correct."""
        return (1 + np.tanh(self.log_odds(rows) / 2)) / 2  # The logistic function, without overflow.

    def log_odds(self, rows: Sequence[Features]) -> np.ndarray:
        weight = self._effective_weights.get
        totals = (sum(map(mul, map(weight, row, repeat(0.0)), row.values())) for row in rows)
        return self.bias + np.fromiter(totals, float, len(rows))

    def contributions(self, features: Features) -> list[tuple[str, float]]:
        """What each feature adds to the log-odds, largest effect first."""
        parts = ((name, self._effective_weights.get(name, 0.0) * value) for name, value in features.items())
        return sorted((part for part in parts if part[1]), key=lambda part: -abs(part[1]))

    @cached_property
    def _effective_weights(self) -> dict[str, float]:
        """The weights, with each pipeline's record folded into the weight of its name."""
        weights = dict(self.weights)
        for pipeline, record in self.pipelines.items():
            name = PIPELINE_PREFIX + pipeline
            weights[name] = weights.get(name, 0.0) + sum(self.weights.get(f, 0.0) * v for f, v in record.items())
        return weights
