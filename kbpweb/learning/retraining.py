"""Fitting a new version of a collection's model to its labels, and making it live if it is no worse."""

import heapq

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg
from django.db import transaction
from django.db.models import Case, Max, When

from extraction.confidence.fitting import Table
from extraction.confidence.model import ConfidenceModel
from extraction.errors import InputError
from extraction.systems import shipped_model
from kbpweb.corpus.models import Collection
from kbpweb.jobs.models import Job
from kbpweb.learning.models import Retraining
from kbpweb.learning.scheduling import last_judgment
from kbpweb.learning.training_set import TrainingSet
from kbpweb.review.labels import labels
from kbpweb.review.models import Doubt
from kbpweb.runs.models import IS_CORRECT, Fill, ModelVersion
from kbpweb.runs.scoring import live_model, live_version, make_live

MOVES_SHOWN = 12


def retrain(collection: Collection, user_id: int | None = None, job: Job | None = None) -> Retraining | None:
    """Return the new version's record, or None if the labels give the live model again."""
    # A job that was killed while rescoring carries on with the version that it made.
    retraining = Retraining.objects.filter(job=job).first() if job else None
    retraining = retraining or _fit_version(collection, user_id, job)
    if retraining and retraining.went_live:
        before = _ranking(collection)
        make_live(collection, retraining.version)
        _note_moved_fills(retraining, before, _ranking(collection))
    return retraining


@transaction.atomic
def _fit_version(collection: Collection, user_id: int | None, job: Job | None) -> Retraining | None:
    last, rows = last_judgment(collection), labels(collection)
    if not rows:
        raise InputError(str(collection), "there is nothing to learn from. Mark some fills correct or wrong first.")
    training = TrainingSet(shipped_model(collection.system), rows)
    model, current, verdicts = training.fit(), live_model(collection), training.verdicts
    if model == current:
        return None
    previous = live_version(collection).defer("weights").first()
    # The live model has seen most of these entities too, so it is also fitted again without each fold of them.
    before = training.brier(training.held_out(previous.retraining.verdicts if previous else {}))
    after = training.brier(held_out := training.held_out(verdicts))
    _note_doubts(collection, held_out)
    number = collection.model_versions.aggregate(last=Max("number", default=0))["last"] + 1
    return Retraining.objects.create(
        version=ModelVersion.objects.create(
            collection=collection, system=collection.system, number=number, weights=model.to_dict()
        ),
        job=job,
        started_by_id=user_id,
        previous=previous,
        last_judgment=last,
        verdicts=verdicts,
        correct=sum(verdicts.values()),
        wrong=len(verdicts) - sum(verdicts.values()),
        entities=training.entities,
        brier_before=before,
        brier_after=after,
        went_live=before is not None and after is not None and after <= before,
        moved_features=_moved_features(current, model, training.table),
    )


def _note_doubts(collection: Collection, held_out: dict[str, float]) -> None:
    """Fill the queue of verdicts that a model which never saw their entity would give the other way."""
    doubts = [
        Doubt(collection=collection, fill_id=pk, verdict=verdict, score=score, weight=weight)
        for pk, verdict in collection.fills.filter(verdict__in=IS_CORRECT).values_list("pk", "verdict")
        if (score := held_out.get(str(pk))) is not None and (weight := abs(score - IS_CORRECT[verdict])) > 0.5
    ]
    collection.doubts.all().delete()
    Doubt.objects.bulk_create(doubts, batch_size=5000)


def _moved_features(old: ConfidenceModel, new: ConfidenceModel, table: Table) -> list[tuple[str, float, int]]:
    """The largest changes in what a feature adds to the log-odds, at its mean value."""
    counts = np.bincount(table.matrix.indices, minlength=len(table.names))
    moves = (
        (name, change * total / count, count)
        for name, total, count in zip(table.names, table.matrix.sum(axis=0).tolist(), counts.tolist(), strict=True)
        if (change := new.weights.get(name, 0) - old.weights.get(name, 0))
    )
    return heapq.nlargest(MOVES_SHOWN, moves, key=lambda move: abs(move[1]))


def _ranking(collection: Collection) -> np.ndarray:
    """Rows of ids, confidences and whether chosen. Arrays arrive much faster than a row for each fill."""
    chosen = Case(When(status=Fill.Status.CHOSEN, then=1), default=0)
    columns = {"ids": ArrayAgg("pk"), "confidences": ArrayAgg("confidence"), "chosen": ArrayAgg(chosen)}
    return np.array([column or [] for column in collection.fills.filter(verdict="").aggregate(**columns).values()])


def _note_moved_fills(retraining: Retraining, before: np.ndarray, after: np.ndarray) -> None:
    ids, in_before, in_after = np.intersect1d(before[0], after[0], assume_unique=True, return_indices=True)
    (_, old, was_chosen), (_, new, is_chosen) = before[:, in_before], after[:, in_after]
    furthest = np.argsort(-np.abs(new - old))[:MOVES_SHOWN]
    retraining.moved_fills = [(int(ids[at]), old[at], new[at]) for at in furthest if old[at] != new[at]]
    retraining.newly_chosen = int(np.sum(is_chosen > was_chosen))
    retraining.no_longer_chosen = int(np.sum(is_chosen < was_chosen))
    retraining.save(update_fields=["moved_fills", "newly_chosen", "no_longer_chosen"])
