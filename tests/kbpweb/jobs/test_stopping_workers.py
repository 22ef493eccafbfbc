"""A real worker, stopped as Ctrl-C stops it, in the middle of a job."""

import psycopg
import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection

from kbpweb import services
from kbpweb.corpus.importing import start_import
from kbpweb.jobs.locks import JOBS
from kbpweb.jobs.models import Job
from kbpweb.local import postgresql, valkey
from kbpweb.local.supervisor import Supervisor
from tests.factories import make_collection
from tests.processes import eventually


@pytest.mark.django_db(transaction=True)
def test_a_clean_stop_does_not_use_up_the_last_attempt(run_jobs):
    database = postgresql.url(settings.HOME, connection.settings_dict["NAME"])
    collection = make_collection()
    start_import(collection, [ContentFile(b"Ada Quill is a chemist.", "note.txt")])
    Job.objects.update(attempts=2)
    Job.objects.create(kind="of another worker", state="running", attempts=1)

    with psycopg.connect(database) as blocker, Supervisor(settings.HOME) as supervisor:
        blocker.execute("LOCK corpus_document")  # Holds the job in its middle.
        blocker.execute("SELECT pg_advisory_lock(%s, id::int) FROM jobs_job WHERE attempts = 1", [JOBS])
        supervisor.use(valkey.service(settings.HOME))
        supervisor.use(services.worker_service(DATABASE_URL=database, KBP_WORKERS="1"))
        eventually(lambda: Job.objects.filter(state="running", attempts=3).exists(), seconds=120)

    assert list(Job.objects.order_by("pk").values_list("state", "attempts")) == [("queued", 2), ("running", 1)]
    run_jobs(allow_failure=True)
    assert collection.documents.get().text == "Ada Quill is a chemist."
