"""Asking a worker to evaluate a collection, or to change its model: on a button, or after enough new labels."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from extraction.errors import InputError
from kbpweb.corpus.models import Collection
from kbpweb.jobs.models import Job
from kbpweb.jobs.queue import enqueue
from kbpweb.learning.models import Evaluation, Schedule
from kbpweb.review.models import Judgment
from kbpweb.runs.models import ModelVersion, Verdict
from kbpweb.runs.scoring import usable_versions


def schedule_of(collection: Collection) -> Schedule:
    return Schedule.objects.select_related("job").get_or_create(collection=collection)[0]


def last_judgment(collection: Collection) -> int:
    return collection.judgments.order_by("-pk").values_list("pk", flat=True).first() or 0


def new_labels(schedule: Schedule) -> QuerySet[Judgment]:
    judgments = Judgment.objects.filter(collection=schedule.pk, pk__gt=schedule.counted_from)
    return judgments.exclude(verdict__in=["", Verdict.UNSURE])


@transaction.atomic
def start_retraining(collection: Collection, user_id: int | None = None) -> Job:
    """Queue a retraining, or return the job that is already changing the model."""
    schedule = _locked_schedule(collection)
    if schedule.job is None or not schedule.busy:
        schedule.counted_from = last_judgment(collection)
        schedule.job = enqueue("retrain", collection_id=collection.pk, user_id=user_id)
        schedule.save()
    return schedule.job


@transaction.atomic
def start_restoring(collection: Collection, version: ModelVersion | None) -> Job:
    """Queue a switch to this version, or to the shipped model if it is None."""
    schedule = _locked_schedule(collection)
    if schedule.busy:
        raise InputError(str(collection), "the model is being changed already. Try again when that has finished.")
    if version and not usable_versions(collection).filter(pk=version.pk).exists():
        raise InputError(str(version), "it was trained on the features of another system or release. Retrain instead.")
    schedule.job = enqueue("restore model", collection_id=collection.pk, version_id=version.pk if version else None)
    schedule.save()
    return schedule.job


@transaction.atomic
def start_evaluation(collection: Collection, key_name: str = "", key: bytes | None = None) -> Evaluation:
    """Queue an evaluation against the key, or else the verdicts."""
    _locked_schedule(collection)
    if collection.evaluations.filter(job__state__in=Job.UNFINISHED).exists():
        raise InputError(str(collection), "it is being evaluated already. Try again when that has finished.")
    evaluation = collection.evaluations.create(key_name=key_name, key=key)
    evaluation.job = enqueue("evaluate", evaluation_id=evaluation.pk)
    evaluation.save(update_fields=["job"])
    return evaluation


def retrain_if_due(collection: Collection, **signal: Any) -> None:
    schedule = schedule_of(collection)
    if schedule.retrain_after and not schedule.busy and new_labels(schedule)[schedule.retrain_after - 1 :].exists():
        start_retraining(collection)


def _locked_schedule(collection: Collection) -> Schedule:
    return Schedule.objects.select_for_update().get_or_create(collection=collection)[0]
