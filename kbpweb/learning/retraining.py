"""Fitting a new version of a collection's model to its labels, and making it live if it is no worse."""

import heapq
from collections.abc import Sequence

import numpy as np
from django.db import transaction
from django.db.models import Max

from extraction.confidence.fitting import Table
from extraction.confidence.model import ConfidenceModel
from extraction.errors import InputError
from extraction.systems import shipped_model
from kbpweb.corpus.models import Collection
from kbpweb.jobs.models import Job
from kbpweb.learning.comparison import compare, verdicts_of
from kbpweb.learning.models import Retraining
from kbpweb.learning.scheduling import last_judgment, usable_versions
from kbpweb.review.labels import IS_CORRECT, Label, labels
from kbpweb.review.models import Doubt
from kbpweb.runs.models import Fill, ModelVersion
from kbpweb.runs.scoring import live_model, make_live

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
    anchor, current = shipped_model(collection.system), live_model(collection)
    previous = usable_versions(collection).filter(is_live=True).defer("weights").first()
    table, every_row = Table([label.example() for label in rows]), np.ones(len(rows), bool)
    model = table.refit(anchor, every_row)
    if model == current:
        return None
    comparison = compare(anchor, table, rows, previous.retraining.verdicts if previous else {})
    _note_doubts(collection, rows, comparison.held_out if comparison else table.score(anchor, every_row))
    number = collection.model_versions.aggregate(last=Max("number", default=0))["last"] + 1
    verdicts = verdicts_of(rows)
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
        entities=len({label.query_id for label in rows}),
        brier_before=comparison.brier_before if comparison else None,
        brier_after=comparison.brier_after if comparison else None,
        went_live=comparison is not None and comparison.no_worse,
        moved_features=_moved_features(current, model, table),
    )


def _note_doubts(collection: Collection, rows: Sequence[Label], held_out: np.ndarray) -> None:
    """Fill the queue of verdicts that a model which never saw their entity would give the other way."""
    scores: dict[int, float] = {}
    for label, confidence in zip(rows, held_out.tolist(), strict=True):
        if label.inherited:
            scores[label.fill_id] = max(confidence, scores.get(label.fill_id, 0))
    doubts = [
        Doubt(collection=collection, fill_id=pk, verdict=verdict, score=scores[pk], weight=weight)
        for pk, verdict in collection.fills.filter(verdict__in=IS_CORRECT).values_list("pk", "verdict")
        if pk in scores and (weight := abs(scores[pk] - IS_CORRECT[verdict])) > 0.5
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


def _ranking(collection: Collection) -> dict[int, tuple[float, bool]]:
    unjudged = collection.fills.filter(verdict="").values_list("pk", "confidence", "status")
    chosen = Fill.Status.CHOSEN.value
    return {pk: (confidence, status == chosen) for pk, confidence, status in unjudged}


def _note_moved_fills(
    retraining: Retraining, before: dict[int, tuple[float, bool]], after: dict[int, tuple[float, bool]]
) -> None:
    changed = [(pk, old, new) for pk, new in after.items() if (old := before.get(pk, new)) != new]
    furthest = heapq.nlargest(MOVES_SHOWN, changed, key=lambda move: abs(move[2][0] - move[1][0]))
    retraining.moved_fills = [(pk, old[0], new[0]) for pk, old, new in furthest]
    retraining.newly_chosen = sum(new[1] > old[1] for _, old, new in changed)
    retraining.no_longer_chosen = sum(new[1] < old[1] for _, old, new in changed)
    retraining.save(update_fields=["moved_fills", "newly_chosen", "no_longer_chosen"])
