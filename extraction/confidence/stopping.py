"""The stopping rule: which fills a random audit lets one accept unseen at a named precision.

An audit freezes the unjudged fills, with their confidences, in a random order. The sample of a *stretch* (the answers
at or above a threshold) is its fills in that order, up to the first that has no verdict. So neither retraining nor
the order in which people judge can bias it. A confidence sequence for sampling without replacement (the
prior-posterior ratio of Waudby-Smith and Ramdas) bounds the stretch's wrong fills at every sample size at once, and
the stretches share the risk of error, so the bounds hold together for every threshold, precision and look.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, gammaln

RISK = 0.05

# These decide how soon a promise can be made, never whether it holds.
_ERROR_PRIOR = (0.6, 10.0)  # A beta distribution: a stretch worth accepting has few errors.
_SMALLEST_STRETCH, _SMALLEST_STEP, _GROWTH = 150, 100, 1.15
_MODEL_WEIGHT = 20  # In a forecast, the model's opinion counts as this many audits.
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
    audits: int  # In all, with the draws from outside the stretch.
    accepted: int


class _Stretch(NamedTuple):
    threshold: float
    risk: float
    positions: np.ndarray


@dataclass(frozen=True)
class AuditList:
    """The frozen fills, in their random order."""

    confidences: np.ndarray
    is_answer: np.ndarray

    def accept(self, states: np.ndarray, precision: float) -> Acceptance | None:
        """The open fills above the lowest threshold at which they have this precision, with 95% confidence."""
        for stretch in reversed(self._stretches):
            inside = states[stretch.positions]
            unseen = stretch.positions[inside == State.OPEN]
            errors = np.cumsum(sample(inside) != State.CORRECT)
            too_many = _too_many(np.sum(inside == State.WRONG), len(unseen), precision)
            looks = np.arange(1, len(errors) + 1)
            if len(unseen) and _ruled_out(too_many, len(inside), looks, errors, stretch.risk).any():
                return Acceptance(stretch.threshold, unseen)
        return None

    def forecast(self, states: np.ndarray, precision: float) -> Forecast | None:
        """The next step that accepts the most further fills for each audit, if any is within reach."""
        now = self.accept(states, precision)
        accepted = len(now.positions) if now else 0
        lower = (stretch for stretch in self._stretches if not now or stretch.threshold < now.threshold)
        steps = [step for stretch in lower if (step := self._reach(stretch, states, precision))]
        gains = [step for step in steps if step.accepted > accepted]
        return max(gains, key=lambda step: (step.accepted - accepted) / step.audits, default=None)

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

    def _reach(self, stretch: _Stretch, states: np.ndarray, precision: float) -> Forecast | None:
        """How many more audits this stretch needs if errors keep coming at the rate now expected."""
        inside = states[stretch.positions]
        unseen, seen = int(np.sum(inside == State.OPEN)), sample(inside)
        if unseen < 2:
            return None
        errors = np.sum(seen != State.CORRECT)
        expected = 1 - self.confidences[stretch.positions].mean()
        rate = (errors + _MODEL_WEIGHT * expected) / (len(seen) + _MODEL_WEIGHT)
        more = np.unique(np.geomspace(1, unseen - 1, 150).astype(int))
        too_many = _too_many(np.sum(inside == State.WRONG) + rate * more, unseen - more, precision)
        enough = more[_ruled_out(too_many, len(inside), len(seen) + more, errors + rate * more, stretch.risk)]
        if not len(enough):
            return None
        elsewhere = (1 - len(inside) / len(states)) / _WIDE_EVERY
        return Forecast(stretch.threshold, round(enough[0] / (1 - elsewhere)), unseen - int(enough[0]))

    @cached_property
    def _stretches(self) -> list[_Stretch]:
        """Highest threshold first. Those that the model expects to be precise get more of the risk."""
        ranked = np.sort(self.confidences[self.is_answer])[::-1]
        sizes = [_SMALLEST_STRETCH]
        while sizes[-1] < len(ranked):
            sizes.append(max(sizes[-1] + _SMALLEST_STEP, int(sizes[-1] * _GROWTH)))
        thresholds = sorted({float(ranked[:size][-1]) for size in sizes if len(ranked)}, reverse=True)
        members = [np.flatnonzero(self.is_answer & (self.confidences >= threshold)) for threshold in thresholds]
        shares = np.array([max(float(self.confidences[positions].mean()), 0.5) ** 10 for positions in members])
        return list(map(_Stretch, thresholds, RISK * shares / shares.sum(), members))


def sample(states: np.ndarray) -> np.ndarray:
    """The states before the first unjudged one: a uniform sample, whatever else has been judged."""
    unjudged = states <= State.ASIDE
    return states[: unjudged.argmax()] if unjudged.any() else states


def _too_many(found: ArrayLike, unseen: ArrayLike, precision: float) -> np.ndarray:
    """The fewest wrong fills in a stretch that would leave its unseen ones below the precision."""
    return found + np.floor(np.multiply(unseen, 1 - precision) + 1e-9) + 1


def _ruled_out(wrong: np.ndarray, size: int, seen: np.ndarray, errors: np.ndarray, risk: float) -> np.ndarray:
    """Whether `errors` among `seen` rule out that `wrong` or more of `size` fills are wrong."""
    a, b = _ERROR_PRIOR
    mixture = betaln(a + errors, b + seen - errors) - betaln(a, b)
    likelihood = _log_draws(wrong, errors) + _log_draws(size - wrong, seen - errors) - _log_draws(size, seen)
    # Past its mode the likelihood only falls, so ruling out one count rules out all above it.
    return (wrong * seen >= errors * (size + 1)) & (likelihood <= mixture + np.log(risk))


def _log_draws(pool: np.ndarray | int, taken: np.ndarray) -> np.ndarray:
    """The log of the number of ways to take so many from a pool, in order."""
    ways = gammaln(np.maximum(pool, 0) + 1) - gammaln(np.maximum(pool - taken, 0) + 1)
    return np.where(taken <= pool, ways, -np.inf)
