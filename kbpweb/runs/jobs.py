"""A run is a job that learns if it is asked to, one that plans, and many that read documents or combine queries.

Each is safe to run again.
"""

from django.db import transaction

from kbpweb.corpus.models import TEXT_BYTES, Document, seconds_to_read
from kbpweb.jobs.models import Job
from kbpweb.jobs.queue import enqueue, handler
from kbpweb.local.errors import DISK_FULL
from kbpweb.queries.models import Query
from kbpweb.runs import progress
from kbpweb.runs.combining import combine
from kbpweb.runs.models import Batch, Learned, Run
from kbpweb.runs.namesakes import apply_namesakes
from kbpweb.runs.planning import plan_run
from kbpweb.runs.reading import Reader, Task, store_readings
from kbpweb.runs.scoring import note_new_ranking
from kbpweb.runs.seeds import MAX_BYTES, learn_from
from kbpweb.runs.starting import end_run


def _run_failed(job: Job, run_id: int, batch_id: int | None = None) -> None:
    end_run(run_id, Run.State.FAILED, job.error)


def _learning_failed(job: Job, run_id: int) -> None:
    explained = (
        f"Learning from known facts failed: {job.error.rstrip('.')}. A document may be at fault. "
        "Start a run without learning, which names any document that it cannot read."
    )
    end_run(run_id, Run.State.FAILED, job.error if job.error == DISK_FULL else explained)


@handler(
    "learn-for-run", on_failure=_learning_failed, atomic=False, time_limit=lambda run_id: seconds_to_read(MAX_BYTES)
)
def learn(job: Job, run_id: int) -> None:
    run = Run.objects.filter(pk=run_id, state=Run.State.LEARNING).first()
    if run is None:
        return
    learned = learn_from(run.collection)
    with transaction.atomic():
        if Run.objects.filter(pk=run_id, state=Run.State.LEARNING).update(state=Run.State.RETRIEVING):
            Learned.objects.filter(pk=run.collection_id).delete()
            if learned:
                learned.save()
            enqueue("plan-run", run_id=run_id)


@handler("plan-run", on_failure=_run_failed)
def plan(job: Job, run_id: int) -> None:
    run = Run.objects.filter(pk=run_id, state=Run.State.RETRIEVING).first()
    if run is None:
        return
    planned = plan_run(run)
    if run := progress.hold(run_id, Run.State.RETRIEVING):
        progress.begin(run, planned)


def _reading_failed(job: Job, run_id: int, batch_id: int) -> None:
    """Try the batch's documents one by one, so that the one at fault fails alone."""
    if job.error == DISK_FULL:  # No document is at fault.
        _run_failed(job, run_id)
    if not (batch := progress.start(run_id, batch_id)):
        return
    run, tasks = batch.run, [Task(*task) for task in batch.work]
    batch.delete()
    if len(tasks) > 1:
        Batch.objects.bulk_create(Batch(run=run, work=[task]) for task in tasks)
    else:
        document = Document.objects.only("external_id").get(pk=tasks[0].document)
        run.failures.append([document.external_id, job.error])
        progress.note_read(run, tasks)
    progress.advance(run)


def _seconds_for_batch(run_id: int, batch_id: int) -> float:
    keys = [Task(*task).document for batch in Batch.objects.filter(pk=batch_id) for task in batch.work]
    return seconds_to_read(sum(Document.objects.filter(pk__in=keys).values_list(TEXT_BYTES, flat=True)))


@handler(Batch.Kind.READ, on_failure=_reading_failed, atomic=False, time_limit=_seconds_for_batch)
def read_batch(job: Job, run_id: int, batch_id: int) -> None:
    if not (batch := progress.start(run_id, batch_id)):
        return
    tasks = [Task(*task) for task in batch.work]
    readings = Reader(batch.run).read(tasks)
    with transaction.atomic():
        if (run := progress.hold(run_id, Run.State.READING)) and batch.delete()[0]:
            store_readings(readings)
            run.documents_read += len(tasks)
            progress.note_read(run, tasks)
            progress.advance(run)


@handler(Batch.Kind.COMBINE, on_failure=_run_failed, atomic=False)
def combine_batch(job: Job, run_id: int, batch_id: int) -> None:
    if not (batch := progress.start(run_id, batch_id)):
        return
    capped = combine(batch.run.collection, batch.work, batch.run)
    with transaction.atomic():
        if run := progress.hold(run_id, *progress.WORKING):
            batch.delete()
            progress.note_capped(run, capped)
            progress.advance(run)
        else:
            note_new_ranking(batch.run.collection_id)  # The run ended before these fills changed.


@handler("apply-namesakes", atomic=False)
def apply_namesakes_later(job: Job, query_id: int) -> None:
    for query in Query.objects.filter(pk=query_id):
        apply_namesakes(query)
