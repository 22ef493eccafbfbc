"""Precision as the random audit alone measures it: by confidence interval, and above each threshold."""

from typing import NamedTuple

import numpy as np

from extraction.confidence.stopping import State
from extraction.evaluation.metrics import INTERVALS, interval_of
from kbpweb.review.audit import Progress

CURVE_POINTS = 12


class Estimate(NamedTuple):
    lowest: float  # Of the confidences when the audit began, as is `mean`.
    mean: float
    fills: int
    audited: int
    correct: int

    @property
    def precision(self) -> float:
        return self.correct / self.audited

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's 95% interval."""
        from scipy.special import betaincinv  # Here, so that the web server starts without SciPy.

        wrong = self.audited - self.correct
        low = betaincinv(self.correct, wrong + 1, 0.025) if self.correct else 0
        return float(low), float(betaincinv(self.correct + 1, wrong, 0.975) if wrong else 1)


def reliability(progress: Progress) -> list[Estimate]:
    """Over all the audit's fills, also those below η and those outvoted."""
    intervals = interval_of(progress.frozen.confidences)
    return [estimate for step in range(INTERVALS) if (estimate := _estimate(progress, intervals == step))]


def precision_by_yield(progress: Progress) -> list[Estimate]:
    """Over the answers, from the highest threshold down."""
    confidences, is_answer = progress.frozen.confidences, progress.frozen.is_answer
    if not is_answer.any():
        return []
    thresholds = np.unique(np.quantile(confidences[is_answer], np.arange(CURVE_POINTS) / CURVE_POINTS, method="lower"))
    return [e for threshold in thresholds[::-1] if (e := _estimate(progress, is_answer & (confidences >= threshold)))]


def _estimate(progress: Progress, members: np.ndarray) -> Estimate | None:
    """The members up to any point of the random order are a uniform sample: go as far as the draws have verdicts."""
    states = progress.states[members]
    draws = np.flatnonzero(progress.drawn[members] & np.logical_and.accumulate(states > State.ASIDE))
    if not len(draws):
        return None
    seen, confidences = states[: draws[-1] + 1], progress.frozen.confidences[members]
    correct = int(np.sum(seen == State.CORRECT))
    return Estimate(float(confidences.min()), float(confidences.mean()), len(confidences), len(seen), correct)
