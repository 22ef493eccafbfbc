from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from kbpweb.corpus.models import Collection, Role
from tests.factories import make_document, make_fill, make_query

COLLECTIONS = "/api/v1/collections"


@pytest.mark.django_db(transaction=True)
def test_a_write_sent_several_times_at_once_is_stored_once(api):
    def send(_):
        try:
            return api.post(COLLECTIONS, {"name": "Once"}, key="k")["id"]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        answers = set(pool.map(send, range(4)))

    assert answers == {Collection.objects.get(name="Once").pk}


def test_a_late_retry_does_not_bring_back_a_verdict_that_has_been_changed(api, collection):
    fill = make_fill(make_query(collection))
    first = api.post("/judgments", {"fill_id": fill.pk, "verdict": "correct"}, key="1")
    api.post("/judgments", {"fill_id": fill.pk, "verdict": "wrong"}, key="2")

    assert api.post("/judgments", {"fill_id": fill.pk, "verdict": "correct"}, key="1") == first
    assert list(fill.judgments.order_by("pk").values_list("verdict", flat=True)) == ["correct", "wrong"]


def test_a_verdict_repeated_without_a_key_is_stored_once(api, collection):
    verdict = {"fill_id": make_fill(make_query(collection)).pk, "verdict": "correct"}

    assert api.post("/judgments", verdict) == api.post("/judgments", verdict)
    assert collection.judgments.count() == 1


def test_an_upload_is_known_by_its_contents(api, collection):
    def upload(text):
        return api.send("POST", "/imports", {"files": SimpleUploadedFile("a.txt", text)}, key="k").status_code

    assert [upload(b"One."), upload(b"One."), upload(b"Two.")] == [202, 202, 409]
    assert bytes(collection.imports.get().parts.get().data) == b"One."


def test_a_key_belongs_to_one_user_and_one_request(api, caller_as):
    mine = api.post(COLLECTIONS, {"name": "Mine"}, key="k")

    assert api.send("POST", COLLECTIONS, {"name": "Another"}, key="k").status_code == 409
    assert caller_as(Role.VIEWER).post(COLLECTIONS, {"name": "Mine"}, key="k")["id"] != mine["id"]


def test_a_refused_write_does_not_use_up_its_key(api, collection):
    assert api.send("POST", "/runs", {}, key="k").status_code == 400
    make_document(collection), make_query(collection)

    assert api.post("/runs", {}, key="k")["id"] == collection.runs.get().pk
