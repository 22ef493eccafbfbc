"""The worker: `celery --app kbpweb.celery worker`, which `kbp serve`, `kbp fill` and `kbp worker` start."""

import gc
import logging
import os
from typing import Any

import django
from celery import bootsteps, signals
from django.db import close_old_connections, connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kbpweb.settings")
django.setup()

from kbpweb.jobs.broker import RUN_JOB, app  # noqa: E402
from kbpweb.jobs.queue import handlers  # noqa: E402
from kbpweb.jobs.running import resend_unfinished, run_job  # noqa: E402

SECONDS_BETWEEN_RECOVERIES = 5

logger = logging.getLogger(__name__)


@app.task(name=RUN_JOB)
def run(job_id: int) -> None:
    close_old_connections()
    run_job(job_id)


@signals.worker_init.connect
def load_before_forking(**_: Any) -> None:
    """Load spaCy and the pipelines' data once, so that the children share their memory."""
    from kbpweb.runs.reading import warm

    handlers()
    warm()
    gc.freeze()


def recover() -> None:
    try:
        resend_unfinished()
    except Exception as error:
        logger.warning("Could not look for lost jobs: %s", error)
    finally:
        connection.close()  # Or a child forked later would share it.


class Recovery(bootsteps.StartStopStep):
    requires = ("celery.worker.components:Timer",)

    def start(self, worker: Any) -> None:
        recover()
        worker.timer.call_repeatedly(SECONDS_BETWEEN_RECOVERIES, recover)


app.steps["worker"].add(Recovery)
