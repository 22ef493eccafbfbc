"""Starting, following and cancelling runs. The work itself is in jobs.py."""

import time
from collections.abc import Callable, Iterable

from django.db import transaction
from django.utils import timezone

from extraction.errors import InputError
from extraction.systems import named_system
from kbpweb.accounts.models import User
from kbpweb.corpus.locks import Lock, lock
from kbpweb.corpus.models import Collection
from kbpweb.jobs.queue import enqueue
from kbpweb.runs.models import Run
from kbpweb.runs.scoring import note_new_ranking
from kbpweb.runs.seeds import learns_from_seeds


@transaction.atomic
def start_run(
    collection: Collection,
    user: User | None = None,
    system: str | None = None,
    query_ids: Iterable[int] | None = None,
    learns: bool = False,
) -> Run:
    """Run a system, by default the last one, for these queries, by default all."""
    lock(Lock.RUNS, collection.pk)
    collection.refresh_from_db(fields=["system"])
    system = system or collection.system
    wanted = named_system(system)
    if learns and not learns_from_seeds(wanted):
        raise InputError(system, f"the {system} system has no pipeline that learns from known facts")
    if collection.runs.filter(state__in=Run.ACTIVE).exists():
        raise InputError(collection.name, "a run is already going; wait for it or cancel it")
    if not collection.census().documents:
        raise InputError(collection.name, "there are no documents to read yet")
    # One model ranks all of a collection's fills, so they must all come from one system.
    chosen = None if query_ids is None or system != collection.system else sorted(query_ids)
    run = Run(collection=collection, system=system, query_ids=chosen, learns=learns, started_by=user)
    if not run.queries().exists():
        raise InputError(collection.name, "there are no queries to fill yet")
    run.state = Run.State.LEARNING if learns else Run.State.RETRIEVING
    run.save()
    enqueue("learn-for-run" if learns else "plan-run", run_id=run.pk)
    return run


def retry_run(run: Run, user: User | None = None) -> Run:
    """Start the same run again. What the first one read is not read twice."""
    return start_run(run.collection, user, run.system, run.query_ids, run.learns)


def cancel_run(run: Run) -> bool:
    """Stop reading. Fills that the run has already given stay. Return False if all is read, and so it is too late."""
    return end_run(run.pk, Run.State.CANCELLED, only_from=Run.CANCELLABLE)


@transaction.atomic
def end_run(run_id: int, state: Run.State, error: str = "", only_from: Iterable[str] = Run.ACTIVE) -> bool:
    runs = Run.objects.filter(pk=run_id, state__in=only_from)
    ended = bool(runs.update(state=state, error=error, finished_at=timezone.now()))
    if ended:
        run = Run.objects.only("collection").get(pk=run_id)
        run.batches.all().delete()
        run.pending.all().delete()
        # Only now, or reviewers would be sent back to the top of the list all through the run.
        note_new_ranking(run.collection_id)
    return ended


def wait_for(run: Run, show: Callable[[Run], None] = lambda run: None) -> Run:
    while run.is_active:
        show(run)
        time.sleep(0.05)
        run.refresh_from_db(fields=["state", "documents_read", "documents_to_read"])
    run.refresh_from_db()
    return run
