import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from kbpweb.review.judging import judge
from kbpweb.review.models import Judgment
from tests.factories import make_fill, make_member, make_query

KEY = """\
1 SF1:per:title doc-1 -1 0 chemist
2 SF1:per:title doc-2 1 1 Chemist
3 SF1:per:title doc-1 -1 0 poet
4 SF1:per:date_of_birth doc-1 2 2 July 28, 1954
5 SF1:per:employee_of doc-1 3 0 Acme in
6 SF9:per:title doc-1 1 3 cook
7 SF1:org:founded doc-1 1 4 1900
"""


@pytest.fixture
def query(collection):
    return make_query(collection, external_id="SF1")


@pytest.fixture
def upload(client, collection):
    client.force_login(make_member(collection, "admin"))

    def send(text):
        fields = {"file": SimpleUploadedFile("key.txt", text.encode()), "source": "TAC 2011"}
        return client.post(f"/c/{collection.pk}/review/key/", fields, follow=True).text

    return send


def test_a_key_becomes_judgments_under_its_own_name_once(query, upload):
    found = make_fill(query, value="chemist")

    page = upload(KEY)

    assert dict(query.fills.values_list("value", "verdict")) == {
        "chemist": "correct",
        "poet": "wrong",
        "1954-07-28": "correct",
        "Acme in": "inexact",
    }
    assert (found.judgments.get().author, found.judgments.get().reviewer) == ("TAC 2011", None)
    assert "Skipped 1 row: the collection has no query with that id." in page
    assert "Skipped 1 row: the query has no such slot." in page
    assert "4 had been stored before" in upload(KEY)
    assert Judgment.objects.count() == 4


def test_a_key_disputes_a_reviewer_and_does_not_overrule_them(query, rita, upload):
    fill = make_fill(query, value="poet")
    judge(fill, rita, "correct")

    upload(KEY)

    assert query.fills.get(pk=fill.pk).verdict == "disputed"


def test_a_bad_line_is_named_and_nothing_is_stored(query, upload):
    assert "key.txt, line 8" in upload(KEY + "8 SF1:per:title doc-1 maybe 0 cook\n")
    assert not query.fills.exists()
