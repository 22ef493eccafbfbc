"""A run is a job that learns if it is asked to, one that plans, many that read, and one that combines.

Each is safe to run again.
"""

from django.db import transaction

from kbpweb.corpus.models import Collection, Document
from kbpweb.jobs.models import Job
from kbpweb.jobs.queue import enqueue, handler
from kbpweb.runs.combining import combine
from kbpweb.runs.models import Batch, Learned, Run
from kbpweb.runs.planning import plan_run
from kbpweb.runs.reading import Reader, Task, store_readings
from kbpweb.runs.seeds import learn_from
from kbpweb.runs.starting import end_run

# Each batch that starts queues the next. So any number of workers is kept busy, and other jobs never wait long.
_QUEUED_AHEAD = 2


def _run_failed(job: Job, run_id: int) -> None:
    end_run(run_id, Run.State.FAILED, job.error)


@handler("learn-for-run", on_failure=_run_failed, atomic=False)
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
    if run := _hold(run_id, Run.State.RETRIEVING):
        Batch.objects.bulk_create((Batch(run=run, work=tasks) for tasks in planned.batches), batch_size=1_000)
        run.state = Run.State.READING
        run.documents_retrieved, run.capped = planned.retrieved, planned.capped
        run.documents_to_read = sum(map(len, planned.batches))
        _queue(run, _QUEUED_AHEAD)
        _save_progress(run)


def _batch_failed(job: Job, run_id: int, batch_id: int) -> None:
    """Try the batch's documents one by one, so that the one at fault fails alone."""
    if not (batch := _start(run_id, batch_id)):
        return
    run = batch.run
    batch.delete()
    if len(batch.work) > 1:
        Batch.objects.bulk_create(Batch(run=run, work=[task]) for task in batch.work)
        _queue(run, 1)
    else:
        document = Document.objects.only("external_id").get(pk=Task(*batch.work[0]).document)
        run.failures.append([document.external_id, job.error])
    _save_progress(run)


@handler("read-batch", on_failure=_batch_failed, atomic=False)
def read(job: Job, run_id: int, batch_id: int) -> None:
    if not (batch := _start(run_id, batch_id)):
        return
    readings = Reader(batch.run).read([Task(*task) for task in batch.work])
    with transaction.atomic():
        if (run := _hold(run_id, Run.State.READING)) and batch.delete()[0]:
            store_readings(readings)
            run.documents_read += len(batch.work)
            _save_progress(run)


@handler("combine-run", on_failure=_run_failed, atomic=False)
def finish(job: Job, run_id: int) -> None:
    for run in Run.objects.filter(pk=run_id, state=Run.State.SCORING):
        Collection.objects.filter(pk=run.collection_id).update(system=run.system)
        combine(run.collection, list(run.queries().values_list("pk", flat=True)), run)
        end_run(run_id, Run.State.DONE)


def _hold(run_id: int, state: Run.State) -> Run | None:
    """Lock the run, unless it has left this state, as a cancelled one has."""
    return Run.objects.select_for_update(no_key=True).filter(pk=run_id, state=state).first()


@transaction.atomic
def _start(run_id: int, batch_id: int) -> Batch | None:
    run = _hold(run_id, Run.State.READING)
    if run and run.batches.filter(pk=batch_id, state=Batch.State.QUEUED).update(state=Batch.State.STARTED):
        _queue(run, 1)
    return run.batches.filter(pk=batch_id).first() if run else None


def _queue(run: Run, count: int) -> None:
    for batch in run.batches.filter(state=Batch.State.WAITING).order_by("pk").only("run")[:count]:
        run.batches.filter(pk=batch.pk).update(state=Batch.State.QUEUED)
        enqueue("read-batch", run_id=run.pk, batch_id=batch.pk)


def _save_progress(run: Run) -> None:
    if not run.batches.exists():
        run.state = Run.State.SCORING
        enqueue("combine-run", run_id=run.pk)
    run.save()
