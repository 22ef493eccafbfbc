"""A real worker, with a pipeline installed that crashes on one word, stalls on another and loops on a third."""

import os

import pytest
from django.conf import settings
from django.db import connection
from django.urls import reverse

from kbpweb import services
from kbpweb.corpus.models import Role
from kbpweb.jobs.running import TOO_SLOW
from kbpweb.local import postgresql, valkey
from kbpweb.local.supervisor import Supervisor
from kbpweb.runs.starting import start_run
from tests.factories import make_collection, make_document, make_member, make_query
from tests.processes import eventually

PLUGIN = """
import itertools, os, pathlib, signal, time

FOLDER = pathlib.Path(__file__).parent

class Troublesome:
    name = "troublesome"

    def propose(self, analysis):
        if "poison" in analysis.document.text:
            (FOLDER / f"crashed-{os.getpid()}").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if "quicksand" in analysis.document.text:
            sum(itertools.repeat(0))  # Compiled code, which lets neither a signal nor another thread in.
        while "treacle" in analysis.document.text and not (FOLDER / "go-on").exists():
            (FOLDER / "stalled").touch()
            time.sleep(0.05)
        return []
"""
CITIES = ["Oslo", "Bergen", "Leeds", "Toronto", "Lisbon", "Madrid", "Vienna", "Prague", "Dublin", "Boston"] * 2

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(scope="module")
def plugin(django_db_setup, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "troublesome.py").write_text(PLUGIN)
    (package := folder / "troublesome-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: troublesome\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[kbpweb.pipelines]\ntroublesome = troublesome:Troublesome\n")
    return folder


@pytest.fixture
def start_worker(plugin, pytestconfig):
    database = postgresql.url(settings.HOME, connection.settings_dict["NAME"])
    path = os.pathsep.join(filter(None, [str(plugin), str(pytestconfig.rootpath), os.environ.get("PYTHONPATH")]))
    variables = {"DATABASE_URL": database, "KBP_WORKERS": "2", "PYTHONPATH": path}
    with Supervisor(settings.HOME) as supervisor:
        supervisor.use(valkey.service(settings.HOME))
        yield lambda **more: supervisor.use(services.worker_service(**variables, **more))


def collection_with(word):
    """So many documents that the first, which has the word, shares its batch."""
    collection = make_collection()
    make_query(collection, "Ada Quill")
    make_document(collection, f"Ada Quill hates {word}.", "trouble")
    for number, city in enumerate(CITIES):
        make_document(collection, f"Ada Quill was born in {city}.", f"birth-{number}")
    return collection


def ended(run):
    eventually(lambda: run.refresh_from_db() or not run.is_active, seconds=180)
    return run


def cited(collection):
    return set(collection.fills.values_list("responses__document__external_id", flat=True))


def test_a_document_that_kills_its_process_fails_alone_and_is_named(plugin, start_worker, client):
    start_worker()
    collection = collection_with("poison")
    run = ended(start_run(collection))

    assert (run.state, [name for name, _ in run.failures]) == ("done", ["trouble"])
    assert len(list(plugin.glob("crashed-*"))) == 6  # Three times in its batch, and three times alone.
    assert len(cited(collection)) == len(CITIES)
    client.force_login(make_member(collection))
    assert "<td>trouble</td><td>The worker was killed" in client.get(run.get_absolute_url()).text


def test_a_document_that_is_never_finished_fails_alone_and_is_named(start_worker, client):
    start_worker(KBP_READING_SECONDS="4")
    collection = collection_with("quicksand")
    run = ended(start_run(collection))

    assert (run.state, run.failures) == ("done", [["trouble", TOO_SLOW]])
    assert len(cited(collection)) == len(CITIES)
    client.force_login(make_member(collection))
    assert f"<td>trouble</td><td>{TOO_SLOW}" in client.get(run.get_absolute_url()).text


def test_a_run_is_cancelled_in_the_middle_of_a_document_and_retried(plugin, start_worker, client):
    start_worker()
    collection = collection_with("treacle")
    client.force_login(make_member(collection, Role.ADMIN))
    run = start_run(collection)
    eventually(lambda: (plugin / "stalled").exists() and collection.runs.get().documents_read, seconds=120)

    client.post(reverse("runs:cancel", args=[collection.pk, run.pk]))
    assert ended(run).state == "cancelled"
    client.post(reverse("runs:retry", args=[collection.pk, run.pk]))
    (plugin / "go-on").touch()

    again = ended(collection.runs.first())
    assert (again.state, ended(run).documents_read + again.documents_read) == ("done", len(CITIES) + 1)
    assert len(cited(collection)) == len(CITIES)
