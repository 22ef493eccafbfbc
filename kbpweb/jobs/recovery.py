"""Bringing back the jobs that a lost message or a stopped worker left unfinished."""

import uuid

from kbpweb.jobs.broker import messages_waiting, send
from kbpweb.jobs.models import Job, execute_apart

WORKER = uuid.uuid4()  # Made before a worker forks, so that all its processes share it.


def resend_unfinished() -> None:
    """Recover jobs whose message was lost with the broker or a worker. A message too many does no harm."""
    if messages_waiting() == 0:
        send(Job.objects.filter(finished_at=None).order_by("pk").values_list("pk", flat=True))


def give_back_attempts() -> None:
    """Queue this worker's jobs as if it had not begun them. Its processes must have been killed."""
    # A signal's handler calls this, and may have interrupted a query on the usual connection.
    execute_apart(
        "UPDATE jobs_job SET state = %s, attempts = attempts - 1"
        " WHERE finished_at IS NULL AND state = %s AND worker = %s",
        [Job.State.QUEUED.value, Job.State.RUNNING.value, WORKER],
    )
