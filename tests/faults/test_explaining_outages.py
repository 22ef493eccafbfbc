"""What people are told when PostgreSQL refuses a statement."""

import pytest
from django.db import connection

from kbpweb.corpus import access
from kbpweb.local.errors import DISK_FULL
from kbpweb.runs import jobs
from kbpweb.runs.starting import start_run
from tests.factories import make_collection, make_document, make_member, make_query


def refusing(condition):
    def refuse(*arguments):
        with connection.cursor() as cursor:
            cursor.execute(f"DO 'BEGIN RAISE {condition}; END'")

    return refuse


def test_a_full_disk_fails_the_run_and_blames_no_document(run_jobs, monkeypatch):
    collection = make_collection()
    make_query(collection, "Ada Quill")
    make_document(collection, "Ada Quill was born in Oslo.")
    monkeypatch.setattr(jobs, "store_readings", refusing("disk_full"))
    run = start_run(collection)
    run_jobs(allow_failure=True)

    run.refresh_from_db()
    assert (run.state, run.error, run.failures) == ("failed", DISK_FULL, [])


@pytest.mark.parametrize(
    ("condition", "status", "words"),
    [
        ("disk_full", 507, DISK_FULL),
        ("admin_shutdown", 503, "The database is not available."),
        ("division_by_zero", 500, "Its log has the cause."),
    ],
)
def test_a_page_names_the_cause_if_it_is_the_disk_or_the_database(db, client, monkeypatch, condition, status, words):
    collection = make_collection()
    client.force_login(make_member(collection))
    client.raise_request_exception = False
    monkeypatch.setattr(access, "collection_for", refusing(condition))
    page = client.get(collection.get_absolute_url())

    assert (page.status_code, words in page.text) == (status, True)
