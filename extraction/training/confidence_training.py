"""Fits a system's confidence model, and its thresholds, on responses that its pipelines were not trained on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from extraction.confidence.fitting import Example
from extraction.confidence.model import ConfidenceModel
from extraction.evaluation.metrics import Score
from extraction.library import combine
from extraction.records import Response
from extraction.training.corpora import Corpus
from extraction.training.split import fold_of
from extraction.voting import Rule, Status

_FOLDS = 4
_ETAS = [step / 40 for step in range(6, 25)]

Fitter = Callable[[Sequence[Example]], ConfidenceModel]


@dataclass(frozen=True)
class Trial:
    """A system's responses to a corpus."""

    corpus: Corpus
    responses: list[Response]


def examples_of(trials: Sequence[Trial]) -> list[Example]:
    """Label responses. Small corpora are weighted up, so that no one genre decides the model."""
    labelled = [
        [
            (response, label)
            for response in trial.responses
            if (label := trial.corpus.key.label(response.query_id, response.slot, response.value)) is not None
        ]
        for trial in trials
    ]
    typical = fmean(map(len, labelled))
    return [
        Example(response.features, label, response.query_id, min((typical / len(rows)) ** 0.5, 2.0))
        for rows in labelled
        for response, label in rows
    ]


def fit_with_threshold(trials: Sequence[Trial], fitter: Fitter) -> tuple[ConfidenceModel, dict[str, Score]]:
    """Return the model, with the η that did best on held-out queries, and each corpus's held-out score at that η."""
    examples = examples_of(trials)
    models = [
        fitter([example for example in examples if fold_of(example.entity, _FOLDS) != fold]) for fold in range(_FOLDS)
    ]
    curves = {trial.corpus.name: _scores_by_eta(trial, models) for trial in trials}
    eta = max(_ETAS, key=lambda eta: fmean(curve[eta].f1 for curve in curves.values()))
    return replace(fitter(examples), eta=eta), {name: curve[eta] for name, curve in curves.items()}


def _scores_by_eta(trial: Trial, models: Sequence[ConfidenceModel]) -> dict[float, Score]:
    asked = {query.id for query in trial.corpus.queries}
    fills = [
        fill
        for fold, model in enumerate(models)
        for fill in combine(
            [r for r in trial.responses if fold_of(r.query_id, _FOLDS) == fold],
            replace(model, eta=_ETAS[0]),
            Rule.WEIGHTED,
        )
        if fill.status == Status.CHOSEN
    ]
    return {
        eta: trial.corpus.key.score(((f.query_id, f.slot, f.value) for f in fills if f.confidence >= eta), asked)
        for eta in _ETAS
    }
