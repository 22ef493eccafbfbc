"""A real worker, with a pipeline installed that crashes on one word and stalls on another."""

import pytest
from django.conf import settings
from django.db import connection
from django.urls import reverse

from kbpweb import services
from kbpweb.corpus.models import Role
from kbpweb.local import postgresql, valkey
from kbpweb.local.supervisor import Supervisor
from kbpweb.runs.starting import start_run
from tests.factories import make_collection, make_document, make_member, make_query
from tests.processes import eventually

PLUGIN = """
import os, pathlib, signal, time

FOLDER = pathlib.Path(__file__).parent

class Troublesome:
    name = "troublesome"

    def propose(self, analysis):
        if "poison" in analysis.document.text:
            (FOLDER / f"crashed-{os.getpid()}").touch()
            os.kill(os.getpid(), signal.SIGKILL)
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
    database = postgresql.url(settings.HOME, connection.settings_dict["NAME"])
    with Supervisor(settings.HOME) as supervisor:
        supervisor.use(valkey.service(settings.HOME))
        supervisor.use(services.worker_service(DATABASE_URL=database, KBP_WORKERS="2", PYTHONPATH=str(folder)))
        yield folder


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


def test_a_document_that_kills_its_process_fails_alone_and_is_named(plugin, client):
    collection = collection_with("poison")
    run = ended(start_run(collection))

    assert (run.state, [name for name, _ in run.failures]) == ("done", ["trouble"])
    assert len(list(plugin.glob("crashed-*"))) == 6  # Three times in its batch, and three times alone.
    assert len(cited(collection)) == len(CITIES)
    client.force_login(make_member(collection))
    assert "<td>trouble</td><td>The worker was killed" in client.get(run.get_absolute_url()).text


def test_a_run_is_cancelled_in_the_middle_of_a_document_and_retried(plugin, client):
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
