"""Fits a system's confidence model, and its thresholds, on responses that its pipelines were not trained on."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from extraction.confidence.fitting import Example, Table
from extraction.confidence.model import ConfidenceModel
from extraction.evaluation.metrics import Score
from extraction.library import combine
from extraction.records import Response
from extraction.training.corpora import Corpus
from extraction.training.split import fold_of
from extraction.values.keys import value_key
from extraction.voting import Rule, Status

_FOLDS = 4
_VARIANCE = 0.12
_HEAVIEST = 2.5
_ETAS = [step / 40 for step in range(6, 25)]


@dataclass(frozen=True)
class Trial:
    """A system's responses to a corpus."""

    corpus: Corpus
    responses: list[Response]
    asked: set[str]  # The ids of the queries whose answers the responses could be expected to hold.


def examples_of(trials: Sequence[Trial], by_fill: bool) -> list[Example]:
    """Label responses. Corpora count about equally whatever their size, so that no one genre decides the model."""
    labelled = [[(r, label) for r in t.responses if (label := t.corpus.label(r)) is not None] for t in trials]
    typical = fmean(map(len, labelled))
    examples = []
    for trial, rows in zip(trials, labelled, strict=True):
        sizes = Counter(_fill(response) for response, _ in rows)
        for response, label in rows:
            weight = (
                trial.corpus.weight * min(typical / len(rows), _HEAVIEST) / (sizes[_fill(response)] if by_fill else 1)
            )
            examples.append(Example(response.features, label, response.query_id, weight))
    return examples


def _fill(response: Response) -> tuple[str, str, str]:
    return response.query_id, response.slot, value_key(response.slot, response.value)


def fit_with_threshold(trials: Sequence[Trial], families: Collection[str]) -> tuple[ConfidenceModel, dict[str, Score]]:
    """Return the model, with the η that did best on held-out queries, and each corpus's held-out score at that η."""
    # Where features describe the whole fill, its responses are near copies of each other and must count as one.
    examples = examples_of(trials, by_fill="proposed_by" in families)
    table, folds = Table(examples), np.array([fold_of(example.entity, _FOLDS) for example in examples])
    models = [table.fit(folds != fold, families, _VARIANCE) for fold in range(_FOLDS)]
    curves = {trial.corpus.name: _scores_by_eta(trial, models) for trial in trials if trial.corpus.key.answers}
    # F1 is flat and noisy around its peak, so each η is judged together with its neighbours.
    eta = max(_ETAS, key=lambda eta: fmean(c[e].f1 for c in curves.values() for e in _ETAS if abs(e - eta) < 0.06))
    return replace(table.fit(folds >= 0, families, _VARIANCE), eta=eta), {
        name: curve[eta] for name, curve in curves.items()
    }


def _scores_by_eta(trial: Trial, models: Sequence[ConfidenceModel]) -> dict[float, Score]:
    fills = [
        fill
        for fold, model in enumerate(models)
        for fill in combine(
            [r for r in trial.responses if fold_of(r.query_id, _FOLDS) == fold],
            replace(model, eta=_ETAS[0]),
            Rule.WEIGHTED,
        )
        if fill.status == Status.CHOSEN and fill.query_id in trial.asked
    ]
    return {
        eta: trial.corpus.key.score(((f.query_id, f.slot, f.value) for f in fills if f.confidence >= eta), trial.asked)
        for eta in _ETAS
    }
