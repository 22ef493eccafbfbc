"""Measures of answers and of confidences. A measure that is undefined for its input is None."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

INTERVALS = 10


@dataclass(frozen=True)
class Score:
    """Counts of answers. Scores add up, which micro-averages them."""

    right: int = 0
    given: int = 0
    wanted: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.right + other.right, self.given + other.given, self.wanted + other.wanted)

    @property
    def precision(self) -> float:
        return self.right / max(self.given, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.wanted, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.given + self.wanted, 1)

    def figures(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1}


def brier(confidences: ArrayLike, correct: ArrayLike) -> float:
    """The mean squared difference between confidence and truth. Lower is better."""
    return float(np.mean((np.asarray(confidences) - np.asarray(correct, float)) ** 2))


def interval_of(confidences: ArrayLike) -> np.ndarray:
    """Which of ten equal intervals each confidence falls in, from 0."""
    return np.minimum((np.asarray(confidences) * INTERVALS).astype(int), INTERVALS - 1)


def calibration_error(confidences: ArrayLike, correct: ArrayLike) -> float:
    """The gap between confidence and precision in ten equal intervals, weighted by their sizes."""
    excess = np.asarray(confidences) - np.asarray(correct, float)
    return float(np.abs(np.bincount(interval_of(confidences), excess)).sum() / len(excess))


def average_precision(confidences: ArrayLike, correct: ArrayLike) -> float | None:
    """The mean of the precisions at each correct item of the ranking. Tied items share the last of their ranks."""
    negated, truth = -np.asarray(confidences, float), np.asarray(correct, bool)
    if not truth.any():
        return None
    hits = np.sort(negated[truth])
    return float(np.mean(np.searchsorted(hits, hits, "right") / np.searchsorted(np.sort(negated), hits, "right")))


def pearson(confidences: ArrayLike, correct: ArrayLike) -> float | None:
    pair = np.array([confidences, correct], float)
    return float(np.corrcoef(pair)[0, 1]) if pair.size and np.ptp(pair, axis=1).all() else None
