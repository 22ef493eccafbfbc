"""A run's work, a batch at a time. Whatever changes its batches first holds the run's row.

A query is combined as soon as its documents are read. That gives the fills that waiting for the end would, since they
depend on no other query's readings.
"""

from collections import Counter
from collections.abc import Iterable

from django.db import transaction

from kbpweb.corpus.bulk import batched_by_size, copy_rows, update_rows
from kbpweb.corpus.models import Collection
from kbpweb.jobs.queue import enqueue
from kbpweb.runs.models import Batch, Pending, Run
from kbpweb.runs.planning import Plan
from kbpweb.runs.reading import Task
from kbpweb.runs.starting import end_run

WORKING = (Run.State.READING, Run.State.SCORING)
# A query with many documents is also combined after this many, so that its first fills need not wait for the rest.
_EARLY_LOOKS = (20, 200)
# Each batch that starts queues the next. So any number of workers is kept busy, and other jobs never wait long.
_QUEUED_AHEAD = 2
# Bytes of text behind the queries that are combined together, and what a query itself counts for.
_COMBINED_BYTES = 500_000
_QUERY_BYTES = 2_000


def hold(run_id: int, *states: Run.State) -> Run | None:
    """Lock the run, unless it has left these states, as a cancelled one has."""
    return Run.objects.select_for_update(no_key=True).filter(pk=run_id, state__in=states).first()


def begin(run: Run, plan: Plan) -> None:
    if not run.collection.fills.exists():
        _take_system(run)
    run.state = Run.State.READING
    run.documents_retrieved, run.capped = plan.retrieved, plan.capped
    run.documents_to_read = sum(map(len, plan.batches))
    Batch.objects.bulk_create((Batch(run=run, work=tasks) for tasks in plan.batches), batch_size=1_000)
    rows = ((run.pk, each.query_id, each.size, each.to_read, 0) for each in plan.pending.values())
    copy_rows(Pending, "run_id, query_id, size, to_read, read", rows)
    advance(run)


@transaction.atomic
def start(run_id: int, batch_id: int) -> Batch | None:
    """Return the batch, unless it is done or its run has ended."""
    run = hold(run_id, *WORKING)
    if run and run.batches.filter(pk=batch_id, state=Batch.State.QUEUED).update(state=Batch.State.STARTED):
        _queue_ahead(run)
    return run.batches.filter(pk=batch_id).first() if run else None


def note_read(run: Run, tasks: Iterable[Task]) -> None:
    """Count documents that are read or have failed, and have the queries combined that are now due."""
    more = Counter(pk for task in tasks for pk in task.queries)
    pending = list(run.pending.filter(query_id__in=more).order_by("query_id"))
    due = []
    for each in pending:
        before, each.read = each.read, each.read + more[each.query_id]
        if each.read == each.to_read or any(before < look <= each.read <= each.to_read / 2 for look in _EARLY_LOOKS):
            due.append(each)
    update_rows(Pending, {"read": "int"}, [(each.pk, each.read) for each in pending])
    # One model ranks all of a collection's fills, so another system's must wait until they can replace them all.
    if run.system == run.collection.system:
        for batch in _to_combine(run, due):
            _queue(batch)


def note_capped(run: Run, capped: Iterable[tuple[str, int, int]]) -> None:
    """Add queries of whose documents only some were used. Retrieval may have capped them already."""
    for name, total, used in capped:
        if earlier := next((entry for entry in run.capped if entry[0] == name), None):
            earlier[2] = used
        else:
            run.capped.append([name, total, used])


def advance(run: Run) -> None:
    """Save the run, and go on to what it has to do next."""
    if run.state == Run.State.READING and run.documents_read + len(run.failures) == run.documents_to_read:
        run.state = Run.State.SCORING
        _take_system(run)
        _to_combine(run, list(run.pending.order_by("query_id")))
    run.save()
    _queue_ahead(run)
    if not run.batches.exists():
        end_run(run.pk, Run.State.DONE)


def _take_system(run: Run) -> None:
    if run.collection.system != run.system:
        Collection.objects.filter(pk=run.collection_id).update(system=run.system)


def _to_combine(run: Run, due: list[Pending]) -> list[Batch]:
    Pending.objects.filter(pk__in=[each.pk for each in due if each.read == each.to_read]).delete()
    groups = batched_by_size(((each.query_id, each.size + _QUERY_BYTES) for each in due), _COMBINED_BYTES)
    return Batch.objects.bulk_create(Batch(run=run, kind=Batch.Kind.COMBINE, work=group) for group in groups)


def _queue_ahead(run: Run) -> None:
    if (count := _QUEUED_AHEAD - run.batches.filter(state=Batch.State.QUEUED).count()) > 0:
        for batch in run.batches.filter(state=Batch.State.WAITING).order_by("pk").defer("work")[:count]:
            _queue(batch)


def _queue(batch: Batch) -> None:
    Batch.objects.filter(pk=batch.pk).update(state=Batch.State.QUEUED)
    enqueue(batch.kind, run_id=batch.run_id, batch_id=batch.pk)
