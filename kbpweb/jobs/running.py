"""Running a job to its end once, however often its id is delivered and whatever is killed on the way."""

import datetime
import faulthandler
import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import OperationalError, connection, transaction
from django.utils import timezone

from extraction.errors import InputError
from kbpweb.jobs.locks import JOBS, advisory_lock
from kbpweb.jobs.models import Job
from kbpweb.jobs.queue import Handler, handlers
from kbpweb.jobs.recovery import WORKER
from kbpweb.local.errors import DISK_FULL, is_disk_full

MAX_ATTEMPTS = 3
CRASHED = "The worker was killed, or ran out of memory, while it worked on this."
TOO_SLOW = "The worker was stopped, because this took longer than its time limit."

_STANDARD_ERROR = 2  # Celery replaces `sys.stderr` with an object that is no file.

logger = logging.getLogger(__name__)


def run_job(job_id: int) -> None:
    with advisory_lock(JOBS, job_id) as held:
        job = Job.objects.filter(pk=job_id, finished_at=None).first() if held else None
        if job is None:
            return
        handler = handlers().get(job.kind)
        if handler is None:
            _finish(job, Job.State.FAILED, f"This version has no job of the kind {job.kind!r}.")
            return
        locking_connection = connection.connection
        while job.attempts < MAX_ATTEMPTS:
            seconds = handler.time_limit(**job.arguments) if handler.time_limit else None
            _begin_attempt(job, seconds)
            try:
                with _exiting_after(seconds), transaction.atomic() if handler.atomic else nullcontext():
                    handler.work(job, **job.arguments)
                    _finish(job, Job.State.DONE)
                return
            except InputError as error:
                job.error = str(error)
                break
            except Exception as error:
                logger.exception("Job %s failed on attempt %d", job, job.attempts)
                if connection.connection is not locking_connection:
                    return  # The lock went with the connection. `resend_unfinished` brings the job back.
                if is_disk_full(error):
                    job.error = DISK_FULL
                    break
                job.error = f"{type(error).__name__}: {error}"
        _fail(job, handler)


def _begin_attempt(job: Job, seconds: float | None) -> None:
    # Counted before the work, so that a job which kills its process is not tried for ever.
    job.state, job.attempts, job.error, job.worker = Job.State.RUNNING, job.attempts + 1, "", WORKER
    job.deadline = timezone.now() + datetime.timedelta(seconds=seconds) if seconds else None
    job.save(update_fields=["state", "attempts", "error", "worker", "deadline"])


@contextmanager
def _exiting_after(seconds: float | None) -> Iterator[None]:
    """Log where the process is stuck, and end it. Unlike a signal's handler, this also works inside compiled code."""
    if seconds:
        faulthandler.dump_traceback_later(seconds, exit=True, file=_STANDARD_ERROR)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


def _fail(job: Job, handler: Handler) -> None:
    overdue = job.deadline is not None and job.deadline <= timezone.now()
    with transaction.atomic():
        _finish(job, Job.State.FAILED, job.error or (TOO_SLOW if overdue else CRASHED))
        if handler.on_failure:
            try:
                with transaction.atomic():
                    handler.on_failure(job, **job.arguments)
            except OperationalError:
                raise  # The job stays unfinished and comes back. Otherwise its run would seem to go on for ever.
            except Exception:
                logger.exception("The failure of job %s could not be recorded by its app", job)


def _finish(job: Job, state: Job.State, error: str = "") -> None:
    storable = error.replace("\0", "").encode(errors="replace").decode()
    job.state, job.error, job.finished_at = state, storable, timezone.now()
    job.save(update_fields=["state", "error", "finished_at"])
