"""Fits a system's confidence model, and its thresholds, on responses that its pipelines were not trained on."""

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
from extraction.voting import Rule, Status

_FOLDS = 4
_VARIANCE = 0.05
_HEAVIEST = 2.5
_ETAS = [step / 40 for step in range(6, 25)]


@dataclass(frozen=True)
class Trial:
    """A system's responses to a corpus."""

    corpus: Corpus
    responses: list[Response]
    asked: set[str]  # The ids of the queries whose answers the responses could be expected to hold.


def examples_of(trials: Sequence[Trial]) -> list[Example]:
    """Label responses. Corpora count about equally whatever their size, so that no one genre decides the model."""
    labelled = [
        [(response, label) for response in trial.responses if (label := trial.corpus.label(response)) is not None]
        for trial in trials
    ]
    typical = fmean(map(len, labelled))
    return [
        Example(response.features, label, response.query_id, trial.corpus.weight * min(typical / len(rows), _HEAVIEST))
        for trial, rows in zip(trials, labelled, strict=True)
        for response, label in rows
    ]


def fit_with_threshold(
    trials: Sequence[Trial], families: Collection[str] | None = None
) -> tuple[ConfidenceModel, dict[str, Score]]:
    """Return the model, with the η that did best on held-out queries, and each corpus's held-out score at that η."""
    examples = examples_of(trials)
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
