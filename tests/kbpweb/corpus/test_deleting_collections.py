import os
import signal
import uuid

import psycopg
import pytest
from django.conf import settings
from django.db import connection
from django.urls import reverse

from kbpweb.corpus import deleting
from kbpweb.corpus.access import collections_of
from kbpweb.corpus.deleting import delete_collection
from kbpweb.corpus.models import Collection, Document, IndexRow
from kbpweb.jobs.models import Job
from kbpweb.local import postgresql
from kbpweb.review.additions import add_fill, correct
from kbpweb.review.bulk import judge_in_bulk
from kbpweb.review.judging import Refused, judge
from kbpweb.runs.models import Fill, Response
from kbpweb.runs.starting import start_run
from tests.factories import make_collection, make_document, make_fill, make_query, make_user
from tests.processes import eventually, processes_of

pytestmark = pytest.mark.django_db

WAYS = {
    "settings": lambda client, key: client.post(reverse("corpus:delete", args=[key])),
    "admin": lambda client, key: client.post(reverse("admin:corpus_collection_delete", args=[key]), {"post": "yes"}),
    "admin action": lambda client, key: client.post(
        reverse("admin:corpus_collection_changelist"),
        {"action": "delete_selected", "_selected_action": key, "post": "yes"},
    ),
}


@pytest.fixture
def user(client):
    client.force_login(user := make_user(is_staff=True, is_superuser=True))
    return user


def filled(name):
    collection = make_collection(name)
    for person in "Ada Quill", "Bo Lund":
        make_fill(make_query(collection, person))
    return collection


def rows():
    return [model._base_manager.count() for model in (Collection, Document, IndexRow, Fill, Response)]


@pytest.mark.parametrize("way", WAYS)
def test_a_collection_vanishes_at_once_and_a_job_removes_its_rows(client, user, run_jobs, monkeypatch, way):
    monkeypatch.setattr(deleting, "_DOCUMENTS_AT_ONCE", 1)
    kept, deleted = filled("Kept"), filled("Deleted")

    WAYS[way](client, deleted.pk)

    assert rows() == [2, 4, 4, 4, 4]
    assert list(collections_of(user)) == [kept]
    assert client.get(deleted.get_absolute_url()).status_code == 404
    for model, count in {"corpus_collection": 1, "corpus_document": 2, "queries_query": 2, "runs_fill": 2}.items():
        assert client.get(reverse(f"admin:{model}_changelist")).context["cl"].result_count == count
    run_jobs()
    assert rows() == [1, 2, 2, 2, 2]


@pytest.mark.parametrize("way", WAYS)
def test_a_collection_with_judgments_stays(client, user, way):
    collection = filled("Judged")
    judge(collection.fills.first(), user, "correct")

    assert WAYS[way](client, collection.pk).status_code < 400
    assert list(collections_of(user)) == [collection] and not Job.objects.exists()


def test_a_judgment_that_was_on_its_way_brings_the_collection_back_whole(user, run_jobs, monkeypatch):
    monkeypatch.setattr(deleting, "_QUERIES_AT_ONCE", 1)
    collection = filled("Judged")
    judge(collection.fills.get(query__name="Bo Lund"), user, "correct")
    monkeypatch.setattr(deleting, "has_judgments", lambda collection: False)  # It was not yet committed.
    delete_collection(collection)

    run_jobs(allow_failure=True)

    assert list(collections_of(user)) == [collection]
    assert rows() == [1, 2, 2, 2, 2]


JUDGMENTS = {
    "verdict": lambda fill, document, user: judge(fill, user, "correct"),
    "correction": lambda fill, document, user: correct(fill, user, "cook"),
    "addition": lambda fill, document, user: add_fill(fill.query, fill.slot, fill.value, document, user),
}


@pytest.mark.parametrize("kind", JUDGMENTS)
def test_a_judgment_just_after_the_deletion_is_stored_and_undoes_it(user, run_jobs, kind):
    collection = filled("Judged")
    fill = collection.fills.select_related("query").first()
    delete_collection(collection)

    judgment = JUDGMENTS[kind](fill, fill.best_response.document, user)
    run_jobs(allow_failure=True)

    assert list(collections_of(user)) == [collection] and collection.judgments.contains(judgment)


@pytest.mark.parametrize("kind", JUDGMENTS)
def test_a_judgment_that_comes_after_the_rows_have_gone_is_refused(user, run_jobs, kind):
    collection = filled("Deleted")
    fill = collection.fills.select_related("query", "best_response__document").first()
    delete_collection(collection)
    run_jobs()

    with pytest.raises(Refused, match="just been deleted"):
        JUDGMENTS[kind](fill, fill.best_response.document, user)


def test_a_bulk_verdict_that_comes_after_the_rows_have_gone_is_refused(user, run_jobs):
    collection = filled("Deleted")
    previewed = dict(collection.fills.values_list("pk", "verdict"))
    delete_collection(collection)
    run_jobs()

    with pytest.raises(Refused, match="no longer in the collection"):
        judge_in_bulk(collection, previewed, user, "correct", uuid.uuid4())


def test_a_deletion_that_is_killed_half_way_finishes_by_itself(worker):
    collection = filled("Deleted")
    with psycopg.connect(postgresql.url(settings.HOME, connection.settings_dict["NAME"])) as blocker:
        blocker.execute("LOCK corpus_parse")  # Holds the job after the queries, and before the documents.
        delete_collection(collection)
        eventually(lambda: blocker.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchall(), seconds=120)
        for pid, line in processes_of(settings.HOME.path).items():
            if "-m celery" in line and "guard" not in line:
                os.kill(pid, signal.SIGKILL)

    eventually(lambda: rows() == [0, 0, 0, 0, 0], seconds=120)
    assert list(Job.objects.values_list("state", "attempts")) == [("done", 2)]


def test_a_collection_is_deleted_in_the_middle_of_a_run(worker):
    collection = make_collection()
    for number in range(150):
        make_query(collection, f"Ada Quill{'a' * number}")
        make_document(collection, f"Ada Quill{'a' * number} was born in Oslo. " * 3)
    start_run(collection)
    eventually(collection.fills.exists, seconds=120)

    delete_collection(collection)

    eventually(lambda: not Job.objects.filter(finished_at=None).exists())
    assert rows() == [0, 0, 0, 0, 0]
