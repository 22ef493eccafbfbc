"""Chooses each slot's token type and window sizes (section 4, Table 4)."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from extraction.evaluation.metrics import Score
from extraction.pipelines.iirg.attributes import TOKEN_TYPES, Attributes, Window, window_names
from extraction.pipelines.iirg.hybrid import LIKELY
from extraction.pipelines.iirg.naive_bayes import Data, NaiveBayes
from extraction.slots import SLOTS
from extraction.training.iirg.fitting import fit_naive_bayes

_WIDEST = 5
_MOST_VALUES = 100

WIDEST_WINDOWS = [Window(tag, _WIDEST, _WIDEST) for tag in TOKEN_TYPES]
_WINDOW_ATTRIBUTES = {name for window in WIDEST_WINDOWS for name in window_names(window)}
# Narrowest first, so that a tie goes to the simpler classifier.
WINDOWS = sorted(
    (Window(*choice) for choice in product(TOKEN_TYPES, range(_WIDEST + 1), range(_WIDEST + 1))),
    key=lambda window: window.left + window.right,
)


class Row(NamedTuple):
    attributes: Attributes  # With the widest window of every token type.
    correct: bool
    tested: bool  # Whether the search is scored on it, or trained on it.


def fit_window(rows: Sequence[Row], *windows: Window) -> Data:
    names = [*_outside_windows(rows[0]), *(name for window in windows for name in window_names(window))]
    return fit_naive_bayes([row.attributes for row in rows], [row.correct for row in rows], names, _MOST_VALUES)


def best_window(rows: Sequence[Row]) -> tuple[Window, Score] | None:
    """The window with the best F1 on the tested rows, or None if none predicts a correct value there."""
    training, testing = [row for row in rows if not row.tested], [row for row in rows if row.tested]
    correct = np.array([row.correct for row in testing], bool)
    if not (correct.any() and any(row.correct for row in training)):
        return None
    if all(row.correct for row in training):  # Patterns can leave nothing to reject.
        return WINDOWS[0], Score(int(correct.sum()), len(testing), int(correct.sum()))
    # Attributes are independent, so one classifier over all of them holds the classifier of every window.
    classifier = NaiveBayes(fit_window(training, *WIDEST_WINDOWS))
    attributes = [row.attributes for row in testing]
    log_odds = {name: np.diff(classifier.log_likelihoods(name, attributes))[:, 0] for name in classifier.attributes}
    shared = sum((log_odds[name] for name in _outside_windows(training[0])), np.diff(classifier.log_priors))

    def score(window: Window) -> Score:
        predicted = sum((log_odds[name] for name in window_names(window)), shared) >= np.log(LIKELY / (1 - LIKELY))
        return Score(int((predicted & correct).sum()), int(predicted.sum()), int(correct.sum()))

    window, best = max(((window, score(window)) for window in WINDOWS), key=lambda scored: scored[1].f1)
    return (window, best) if best.right else None


def _outside_windows(row: Row) -> list[str]:
    return [name for name in row.attributes if name not in _WINDOW_ATTRIBUTES]


def table_4(data: Data) -> str:
    """Each slot's window in a hybrid's data, with its score on the documents that chose it, as Markdown."""
    lines = ["| Slot | Tag | Window_L | Window_R | Precision | Recall | F1 |", "|---|---|--:|--:|--:|--:|--:|"]
    for slot in sorted(SLOTS):
        cells = ["no predictions", *[""] * 5]
        if model := data["slots"].get(slot):
            cells = [*map(str, model["window"]), *(f"{x:.2f}" for x in Score(*model["score"]).figures().values())]
        lines.append(f"| {' | '.join([slot, *cells])} |")
    return "\n".join(lines)
