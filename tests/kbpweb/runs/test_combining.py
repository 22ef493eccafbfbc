from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from kbpweb.review.judging import judge
from kbpweb.runs import combining, namesakes
from kbpweb.runs.models import Combination, Response
from kbpweb.runs.namesakes import set_namesake
from tests.factories import make_document, make_user


def birthplace(collection):
    return collection.fills.get(slot="per:city_of_birth", value="Oslo")


def elsewhere(work):
    """Do it on another connection, as a web request would, and fail if it has to wait for a lock."""

    def run():
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = '1s'")
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


def once_after(monkeypatch, name, work):
    def wrapped(*arguments):
        monkeypatch.setattr(combining, name, real)
        real(*arguments)
        work()

    real = getattr(combining, name)
    monkeypatch.setattr(combining, name, wrapped)


def test_a_namesakes_document_is_left_out_at_once_and_in_later_runs_and_versions(collection, run):
    run()
    fill, user = birthplace(collection), make_user()
    document = fill.best_response.document

    set_namesake(fill.query, document, user, True)
    assert birthplace(collection).status == "unsupported"
    make_document(collection, "Ada Quill was born in Oslo, they say.", "birth")
    run()
    assert birthplace(collection).status == "unsupported"

    set_namesake(fill.query, document, user, False)
    assert birthplace(collection).best_response.evidence == "Ada Quill was born in Oslo, they say."


def test_a_large_querys_namesake_is_left_to_a_job(collection, run, run_jobs, monkeypatch):
    run()
    monkeypatch.setattr(namesakes, "RESPONSES_AT_ONCE", 1)
    fill = birthplace(collection)

    assert not set_namesake(fill.query, fill.best_response.document, make_user(), True)
    assert birthplace(collection).status == "chosen"
    run_jobs()
    assert birthplace(collection).status == "unsupported"


@pytest.mark.django_db(transaction=True)
def test_a_namesake_marked_while_features_are_computed_neither_waits_nor_is_overwritten(collection, run, monkeypatch):
    ada, document = collection.queries.get(external_id="ada"), collection.documents.get(external_id="birth")
    once_after(
        monkeypatch, "add_corpus_features", lambda: elsewhere(lambda: set_namesake(ada, document, make_user(), True))
    )

    run(query_ids=[ada.pk])

    assert ada.namesakes.exists() and birthplace(collection).status == "unsupported"


@pytest.mark.django_db(transaction=True)
def test_a_verdict_goes_through_between_the_slots_of_a_large_query_and_the_result_is_the_same(
    collection, run, monkeypatch
):
    def results():
        responses = Response.objects.values_list("fill", "pipeline", "confidence")
        return sorted(responses), sorted(collection.fills.values_list("pk", "confidence", "response_count"))

    run()
    whole = results()
    Combination.objects.all().delete()
    monkeypatch.setattr(combining, "RESPONSES_AT_ONCE", 1)
    once_after(
        monkeypatch,
        "_replace_responses",
        lambda: elsewhere(lambda: judge(birthplace(collection), make_user(), "wrong")),
    )

    run()

    assert results() == whole and birthplace(collection).status == "rejected"


def test_a_query_deleted_while_its_features_are_computed_is_passed_over(collection, run, monkeypatch):
    once_after(monkeypatch, "add_corpus_features", collection.queries.filter(external_id="ada").delete)

    assert run().state == "done"
    connection.check_constraints()
    assert set(collection.fills.values_list("query__external_id", flat=True)) == {"bo"}
