"""The Celery application, and sending it the ids of jobs."""

import logging
from collections.abc import Iterable

from celery import Celery
from kombu.exceptions import OperationalError

RUN_JOB = "kbpweb.run_job"

logger = logging.getLogger(__name__)
app = Celery("kbpweb")
app.config_from_object("django.conf:settings", namespace="CELERY")


def send(job_ids: Iterable[int]) -> None:
    """Ask a worker to run the jobs. A failure is tolerated, because workers look for jobs that never arrived."""
    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            for job_id in job_ids:
                app.send_task(RUN_JOB, [job_id], connection=connection, retry=False)
    except OperationalError as error:
        logger.warning("Jobs wait until the broker is back: %s", error)


def messages_waiting() -> int:
    with app.connection_for_read() as connection:
        connection.ensure_connection(max_retries=0)
        return app.amqp.queues[app.conf.task_default_queue](connection).queue_declare().message_count


def broker_error() -> str | None:
    """Return why the broker cannot be used, if it cannot."""
    try:
        messages_waiting()
    except Exception as error:  # Each transport has its own.
        return str(error)
    return None
