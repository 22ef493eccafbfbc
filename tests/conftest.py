"""Each pytest process has a data folder of its own, and starts real services in it when a test first needs them."""

import os
import shutil
import tempfile

import django
import numpy as np
import pytest
from django.conf import settings
from django.db import connection
from hypothesis import settings as hypothesis_settings

from extraction.confidence.stopping import lots
from kbpweb import services
from kbpweb.local import packages, postgresql, valkey
from kbpweb.local.supervisor import Supervisor

for name in ("DATABASE_URL", "CELERY_BROKER_URL", "KBP_URL", "KBP_SPACY_MODEL", "KBP_STATIC_ROOT"):
    os.environ.pop(name, None)
os.environ.update(DJANGO_SETTINGS_MODULE="kbpweb.settings", KBP_HOME=tempfile.mkdtemp(prefix="kbp-test-"))
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
django.setup()
settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_unconfigure():
    shutil.rmtree(settings.HOME.path, ignore_errors=True)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped under CI. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def seeded_audits(monkeypatch):
    monkeypatch.setattr("kbpweb.review.audit.lots", lambda count, _: lots(count, np.random.default_rng(0)))


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this just before it creates the test database, and only if a test uses one."""
    with Supervisor(settings.HOME) as supervisor:
        supervisor.use(postgresql.service(settings.HOME, fsync="off", shared_buffers="64MB"))
        yield


@pytest.fixture(scope="session")
def django_db_keepdb():
    return True  # The whole server is thrown away.


@pytest.fixture(scope="session")
def spacy_model():
    """The folder of the spaCy model, which is also `settings.SPACY_MODEL`."""
    return packages.installed_spacy_model()


@pytest.fixture(scope="session")
def parser(spacy_model):
    from extraction.analysis.parser import Parser  # Only tests that parse pay for spaCy.

    return Parser(spacy_model)


@pytest.fixture(scope="module")
def worker_process(django_db_setup):
    with Supervisor(settings.HOME) as supervisor:
        supervisor.use(valkey.service(settings.HOME))
        database_url = postgresql.url(settings.HOME, connection.settings_dict["NAME"])
        supervisor.use(services.worker_service(DATABASE_URL=database_url, KBP_WORKERS="2"))
        yield


@pytest.fixture
def worker(transactional_db, worker_process):
    """A real Celery worker over Valkey, working on the test database. It stays up until the module ends."""
    log = settings.HOME.folder("logs") / "worker.log"
    start = log.stat().st_size
    yield
    print(log.read_bytes()[start:].decode())


@pytest.fixture
def run_jobs(db, spacy_model):
    """A function that runs the queued jobs, and those that they queue, in this process. A failed job fails the test."""
    from kbpweb.jobs.models import Job
    from kbpweb.jobs.running import run_job

    def run(*, allow_failure=False):
        while job := Job.objects.filter(finished_at=None).order_by("pk").first():
            run_job(job.pk)
            job.refresh_from_db()
            assert allow_failure or job.state == Job.State.DONE, job.error

    return run
