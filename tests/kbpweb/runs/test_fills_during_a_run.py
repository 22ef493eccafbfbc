import random

import pytest

from kbpweb.corpus.documents import store_documents
from kbpweb.jobs.models import Job
from kbpweb.jobs.running import run_job
from kbpweb.queries.adding import add_queries
from kbpweb.review.judging import judge
from kbpweb.runs import planning, progress
from kbpweb.runs.models import Response
from kbpweb.runs.starting import cancel_run, retry_run, start_run
from tests.factories import make_collection, make_document, make_member, make_user


@pytest.fixture(autouse=True)
def a_document_a_batch(monkeypatch, spacy_model):
    monkeypatch.setattr(planning, "_LARGEST_BATCH", 1)


@pytest.fixture
def collection(collection):
    """Bo Marsh is in one document, and Ada Quill in six."""
    for year, city in enumerate(("Oslo", "Bergen", "Oslo", "Paris", "Oslo"), 1990):
        make_document(collection, f"Ada Quill, who was born in {city}, joined Halden Mills in {year}.")
    return collection


def work(run, until=lambda: False, choose=min):
    while not until() and (waiting := list(Job.objects.filter(finished_at=None).values_list("pk", flat=True))):
        run_job(choose(sorted(waiting)))
    run.refresh_from_db()
    return run


def entities(collection):
    return set(collection.fills.values_list("query__external_id", flat=True))


def results(collection):
    fills = collection.fills.order_by("query__external_id", "slot", "key")
    responses = Response.objects.filter(fill__collection=collection)
    return (
        list(fills.values_list("slot", "value", "status", "confidence", "response_count", "best_response__evidence")),
        sorted(responses.values_list("document__external_id", "fill__slot", "value", "pipeline", "confidence")),
    )


def test_a_query_with_few_documents_can_be_reviewed_while_the_others_are_read(client, collection):
    run = work(start_run(collection), until=collection.fills.exists)

    assert run.state == "reading" and entities(collection) == {"bo"}
    client.force_login(make_member(collection))
    assert "found so far" in client.get(run.get_absolute_url()).text
    fill = collection.fills.get(slot="per:age")
    judge(fill, make_user(), "wrong")

    assert work(run).state == "done" and entities(collection) == {"ada", "bo"}
    assert collection.fills.get(pk=fill.pk).status == "rejected"


def test_a_query_with_many_documents_has_fills_before_they_are_all_read(collection, monkeypatch):
    monkeypatch.setattr(progress, "_EARLY_LOOKS", (1,))

    run = work(start_run(collection), until=lambda: "ada" in entities(collection))

    assert run.documents_read < run.documents_to_read


def test_the_final_fills_depend_on_neither_the_order_of_the_jobs_nor_early_looks(collection, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(planning, "_LARGEST_BATCH", 10_000)
        patch.setattr(planning, "_SHARES", 1)
        work(start_run(collection))
    monkeypatch.setattr(progress, "_EARLY_LOOKS", (1, 2, 3))
    monkeypatch.setattr(progress, "_QUEUED_AHEAD", 5)

    for choose in max, random.Random(0).choice:
        twin = make_collection()
        store_documents(twin, [document.record() for document in collection.documents.order_by("pk")])
        add_queries(twin, [query.record() for query in collection.queries.all()])

        assert work(start_run(twin), choose=choose).state == "done"
        assert results(twin) == results(collection)


def test_reviewers_keep_their_place_in_the_list_until_the_run_ends(collection, django_capture_on_commit_callbacks):
    def ranking():
        collection.refresh_from_db()
        return collection.ranking

    with django_capture_on_commit_callbacks(execute=True):
        run = work(start_run(collection), until=collection.fills.exists)
    during = ranking()
    with django_capture_on_commit_callbacks(execute=True):
        work(run)

    assert (during, ranking()) == (0, 1)


def test_a_cancelled_run_keeps_its_fills_and_they_are_new_in_its_retry(collection):
    run = work(start_run(collection), until=collection.fills.exists)

    assert cancel_run(run) and work(run).state == "cancelled" and entities(collection) == {"bo"}
    assert work(retry_run(run)).new_fills.count() == collection.fills.count() and entities(collection) == {"ada", "bo"}


def test_another_systems_fills_replace_the_last_ones_only_when_all_is_read(collection):
    work(start_run(collection))
    before = results(collection)
    run = start_run(collection, system="iirg3")

    work(run, until=lambda: collection.runs.get(pk=run.pk).documents_read == 6)
    collection.refresh_from_db()
    assert (run.state, collection.system, results(collection)) == ("reading", "default", before)

    work(run)
    collection.refresh_from_db()
    assert collection.system == "iirg3" and set(Response.objects.values_list("pipeline", flat=True)) == {"iirg3"}


def test_a_query_deleted_during_a_run_does_not_hold_it_up(collection):
    run = work(start_run(collection), until=collection.fills.exists)

    collection.queries.get(external_id="ada").delete()

    assert work(run).state == "done" and not run.pending.exists()
