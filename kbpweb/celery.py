"""The worker: `celery --app kbpweb.celery worker`, which `kbp serve`, `kbp fill` and `kbp worker` start."""

import gc
import logging
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import django
from celery import bootsteps
from django.db import close_old_connections, connection
from kombu.transport import redis, virtual

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kbpweb.settings")
django.setup()

from kbpweb.jobs.broker import RUN_JOB, app  # noqa: E402
from kbpweb.jobs.pruning import prune_jobs  # noqa: E402
from kbpweb.jobs.queue import handlers  # noqa: E402
from kbpweb.jobs.recovery import give_back_attempts, resend_unfinished  # noqa: E402
from kbpweb.jobs.running import run_job  # noqa: E402
from kbpweb.runs.reading import warm  # noqa: E402

SECONDS_BETWEEN_RECOVERIES = 5
SECONDS_BETWEEN_PRUNINGS = 300

logger = logging.getLogger(__name__)


@app.task(name=RUN_JOB)
def run(job_id: int) -> None:
    close_old_connections()
    run_job(job_id)


class Preloading(bootsteps.Step):
    """Loads spaCy and the pipelines' data before the children are forked, so that they share the memory.

    A step rather than a signal, because an error in a step stops the worker, and so reaches the user.
    """

    def create(self, worker: Any) -> None:
        handlers()
        warm()
        gc.freeze()


def attend_to(chore: Callable[[], None]) -> None:
    try:
        chore()
    except Exception as error:
        logger.warning("%s has to wait: %s", chore.__name__, error)
    finally:
        connection.close()  # Or a child forked later would share it.


class Chores(bootsteps.StartStopStep):
    requires = ("celery.worker.components:Timer",)

    def start(self, worker: Any) -> None:
        for chore, seconds in (resend_unfinished, SECONDS_BETWEEN_RECOVERIES), (prune_jobs, SECONDS_BETWEEN_PRUNINGS):
            attend_to(chore)
            worker.timer.call_repeatedly(seconds, attend_to, (chore,))


class Stopping(bootsteps.StartStopStep):
    """Ends the worker at once on SIGTERM, at no cost to its jobs.

    Celery would wait for them, which may take an hour, and then take seconds to unload the models.
    """

    requires = ("celery.worker.components:Pool",)

    def start(self, worker: Any) -> None:
        def stop(*_: object) -> None:
            try:
                for pid in worker.pool.info["processes"]:
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
                give_back_attempts()
            finally:
                os._exit(0)

        signal.signal(signal.SIGTERM, stop)


class Prefetching(redis.QoS):
    """Frees a message's place even if the broker cannot be told.

    kombu keeps it taken, so a worker whose jobs all ended during an outage would never ask for another.
    """

    def ack(self, delivery_tag: str) -> None:
        virtual.QoS.ack(self, delivery_tag)
        super().ack(delivery_tag)

    def reject(self, delivery_tag: str, requeue: bool = False) -> None:
        virtual.QoS.ack(self, delivery_tag)
        super().reject(delivery_tag, requeue)


redis.Channel.QoS = Prefetching
app.steps["worker"].update([Preloading, Chores, Stopping])
