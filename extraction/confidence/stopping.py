"""The stopping rule: which fills a random audit lets one accept unseen at a named precision.

An audit freezes the unjudged fills with their confidences, and gives each a uniform random key. The sample at a
*checkpoint* s is the fills whose key is below s, and it counts down to the first of them that has no verdict. So
neither retraining nor the order in which people judge can bias it.

Go down the ranking, and at each wrong fill multiply by θ if it is in the sample, and divide by 1 - s + sθ. Whatever
the fills are, that is a martingale with mean 1, so the chance that it ever reaches 1 / risk is at most the risk
(Ville's inequality). That bounds the wrong fills outside the sample above every threshold at once. The checkpoints
share the risk, so the bounds hold together for every threshold, precision and look.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

RISK = 0.05

# These decide how soon a promise can be made, never whether it holds.
_THRESHOLDS = 300
_LAST_CHECKPOINT, _CHECKPOINT_RATIO, _SMALLEST_SAMPLE = 0.5, 0.6, 30
_LIKELY_SAMPLE = 400  # Checkpoints near a sample of this many answers get most of the risk.
_LIKELY_ERRORS = 0.008  # For each sampled answer, the errors expected above the threshold that is accepted in the end.
_MODEL_WEIGHT = 30  # In a forecast, the model's opinion counts as this many audits.
_WIDE_EVERY = 5  # One draw in this many is from all the fills, for the plots.


class State(IntEnum):
    OPEN = 0
    ASIDE = 1  # Unjudged, but no longer an answer, so it cannot be accepted.
    CORRECT = 2
    WRONG = 3  # An error that the audit found, so one fewer is left unseen.
    DOUBTFUL = 4  # Not confirmed in any other way. It counts against a sample and earns no such credit.


class Acceptance(NamedTuple):
    threshold: float
    positions: np.ndarray  # In the audit's order.


class Forecast(NamedTuple):
    threshold: float
    audits: int  # In all, with the draws from below the threshold.
    accepted: int
    likely: bool  # If not, it takes fewer errors than are expected.


@dataclass(frozen=True)
class AuditList:
    """The frozen fills, in the order of their keys."""

    keys: np.ndarray
    confidences: np.ndarray
    is_answer: np.ndarray

    def accept(self, states: np.ndarray, precision: float) -> Acceptance | None:
        """The open fills above the lowest threshold at which they have this precision, with 95% confidence."""
        unseen, found = self._tally(states == State.OPEN)[-1], self._tally(states == State.WRONG)
        complete = self._tally(states <= State.ASIDE)[:-1] == 0
        too_many = _too_many(unseen, precision) + found[-1] - found[:-1]
        holds = complete & (unseen > 0) & self._ruled_out(too_many, self._tally(states > State.CORRECT)[:-1])
        if not holds.any():
            return None
        threshold = float(self._thresholds[holds.any(axis=0)].min())
        above = self.is_answer & (self.confidences >= threshold)
        return Acceptance(threshold, np.flatnonzero(above & (states == State.OPEN)))

    def forecast(self, states: np.ndarray, precision: float) -> Forecast | None:
        """The next step that accepts the most further fills for each audit, if any is within reach."""
        now = self.accept(states, precision)
        unjudged, doubt = states <= State.ASIDE, 1 - self.confidences
        audits, errors = self._tally(unjudged)[:-1], self._tally(states > State.CORRECT)
        still_open = self._tally(states == State.OPEN)
        unseen = still_open[-1] - still_open[:-1]
        gain = unseen - (len(now.positions) if now else 0)
        # The model's expectation, corrected by how the verdicts so far differ from it.
        surprise = (errors - self._tally(doubt * ~unjudged))[-1] / (self._tally(~unjudged)[-1] + _MODEL_WEIGHT)
        coming = np.maximum(self._tally(doubt * unjudged)[:-1] + surprise * audits, 0)
        for likely, expected in (True, coming), (False, np.maximum(coming - np.sqrt(coming), 0)):
            reached = (audits > 0) & (gain > 0) & self._ruled_out(_too_many(unseen, precision), errors[:-1] + expected)
            if reached.any():
                best = np.unravel_index(np.argmax(reached * gain / np.maximum(audits, 1)), gain.shape)
                threshold = float(self._thresholds[best[1]])
                elsewhere = np.mean(~self.is_answer | (self.confidences < threshold)) / _WIDE_EVERY
                return Forecast(threshold, round(audits[best] / (1 - elsewhere)), int(unseen[best]), likely)
        return None

    def draw(self, states: np.ndarray, drawn: np.ndarray, precision: float, count: int) -> list[tuple[int, float]]:
        """The next positions to audit, each with its chance of being that draw. Most are where the forecast points."""
        waiting = (states <= State.ASIDE) & ~drawn
        step = self.forecast(states, precision)
        focused = self.is_answer & (self.confidences >= (step.threshold if step else np.inf))
        everywhere = np.flatnonzero(waiting)
        in_focus = everywhere[focused[everywhere]]
        wide, narrow = everywhere[:count].tolist(), in_focus[:count].tolist()
        left, left_in_focus = len(everywhere), len(in_focus)
        draws: list[tuple[int, float]] = []
        for turn in int(drawn.sum()) + 1 + np.arange(min(count, left)):
            wide_share = 1 / _WIDE_EVERY if narrow else 1.0
            position = narrow[0] if narrow and turn % _WIDE_EVERY else wide[0]
            chance = wide_share / left + ((1 - wide_share) / left_in_focus if focused[position] else 0)
            draws.append((position, chance))
            wide, narrow = [p for p in wide if p != position], [p for p in narrow if p != position]
            left, left_in_focus = left - 1, left_in_focus - int(focused[position])
        return draws

    def _tally(self, amounts: np.ndarray) -> np.ndarray:
        """Totals over the answers: a column for each threshold, a row for each checkpoint, and a last row for all."""
        shape = len(self._checkpoints) + 1, len(self._thresholds)
        cells = np.bincount(self._cells, amounts[self.is_answer], shape[0] * shape[1])
        return cells.reshape(shape).cumsum(axis=0).cumsum(axis=1)

    def _ruled_out(self, unsampled: np.ndarray, sampled: np.ndarray) -> np.ndarray:
        """Whether so many errors in each checkpoint's sample rule out so many, or more, outside it."""
        per_unsampled, per_sampled, limit = self._bets
        return unsampled * per_unsampled + sampled * per_sampled >= limit

    @cached_property
    def _bets(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each checkpoint, the logs of the martingale's two factors and of the value that it must reach."""
        share = self._checkpoints[:, None]
        sample = share * max(self.is_answer.sum(), 1)
        weight = 1 / (1 + 4 * np.log(sample / _LIKELY_SAMPLE) ** 2)
        limit = -np.log(RISK * weight / weight.sum())
        theta = np.linspace(0.02, 0.98, 49)
        unsampled = -np.log(1 - share + share * theta)
        sampled = unsampled + np.log(theta)
        best = np.argmin((limit - _LIKELY_ERRORS * sample * sampled) / unsampled, axis=1, keepdims=True)
        return np.take_along_axis(unsampled, best, 1), np.take_along_axis(sampled, best, 1), limit

    @cached_property
    def _checkpoints(self) -> np.ndarray:
        shares = [_LAST_CHECKPOINT]
        while shares[-1] * _CHECKPOINT_RATIO * self.is_answer.sum() >= _SMALLEST_SAMPLE:
            shares.append(shares[-1] * _CHECKPOINT_RATIO)
        return np.array(shares[::-1])

    @cached_property
    def _thresholds(self) -> np.ndarray:
        """Highest first."""
        ranked = np.sort(self.confidences[self.is_answer])
        return np.unique(ranked[:: len(ranked) // _THRESHOLDS + 1])[::-1]

    @cached_property
    def _cells(self) -> np.ndarray:
        rows = np.searchsorted(self._checkpoints, self.keys[self.is_answer], "right")
        return rows * len(self._thresholds) + np.searchsorted(-self._thresholds, -self.confidences[self.is_answer])


def lots(count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Give each of so many fills a key. Return the fills in the order of their keys, and those keys."""
    keys = random.random(count)
    return np.argsort(keys), np.sort(keys)


def _too_many(unseen: np.ndarray, precision: float) -> np.ndarray:
    """The fewest errors that would leave so many fills below the precision."""
    return np.floor(unseen * (1 - precision) + 1e-9) + 1
