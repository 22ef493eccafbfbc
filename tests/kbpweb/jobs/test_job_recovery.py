"""A real worker and broker, with a process killed in the middle of a job."""

import os
import signal
import time

import psycopg
import pytest
import redis
from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection, transaction

from kbpweb.corpus.importing import start_import
from kbpweb.jobs.models import Job
from kbpweb.local import postgresql, valkey
from tests.factories import make_collection
from tests.processes import eventually, processes_of


def kill(words):
    pids = [pid for pid, line in processes_of(settings.HOME.path).items() if words in line and "guard" not in line]
    assert pids
    for pid in pids:
        os.kill(pid, signal.SIGKILL)


def import_a_document():
    collection = make_collection()
    start_import(collection, [ContentFile(b"Ada Quill is a chemist.", "note.txt")])
    return collection


def outcome():
    job = eventually(lambda: Job.objects.exclude(finished_at=None).first(), seconds=120)
    return job.state, job.attempts


def cut_the_workers_connection(blocker):
    waiting = "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted"
    eventually(lambda: blocker.execute(waiting).fetchall())


@pytest.mark.parametrize("fault", [cut_the_workers_connection, lambda blocker: kill("-m celery")])
def test_a_job_that_is_interrupted_finishes_by_itself(worker, fault):
    with psycopg.connect(postgresql.url(settings.HOME, connection.settings_dict["NAME"])) as blocker:
        blocker.execute("LOCK corpus_document")  # Holds the job in its middle.
        collection = import_a_document()
        eventually(lambda: Job.objects.filter(state="running").exists(), seconds=120)
        fault(blocker)

    assert outcome() == ("done", 2)
    assert collection.documents.get().text == "Ada Quill is a chemist."


def test_a_worker_goes_on_after_its_jobs_have_ended_while_the_broker_was_away(worker):
    socket, log = settings.HOME.path / valkey.SOCKET, settings.HOME.path / "logs" / "worker.log"
    with psycopg.connect(postgresql.url(settings.HOME, connection.settings_dict["NAME"])) as blocker:
        blocker.execute("LOCK corpus_document")
        import_a_document()
        import_a_document()
        eventually(lambda: Job.objects.filter(state="running").count() == 2, seconds=120)
        away = socket.rename(socket.with_suffix(".away"))
        redis.Redis(unix_socket_path=str(away)).client_kill_filter(_type="normal")
    try:
        eventually(lambda: "Couldn't ack" in log.read_text() and not Job.objects.filter(finished_at=None))
        time.sleep(0.5)  # For the second to be acknowledged too.
    finally:
        away.rename(socket)

    assert eventually(import_a_document().documents.exists)


def test_a_job_sent_while_the_broker_is_dead_is_not_lost(worker):
    with transaction.atomic():
        import_a_document()
        kill("valkey-server")

    assert outcome() == ("done", 1)
