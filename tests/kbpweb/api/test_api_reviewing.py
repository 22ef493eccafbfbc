import pytest

from kbpweb.corpus.models import Role
from kbpweb.review.models import Judgment
from tests.factories import make_collection, make_document, make_fill, make_query, make_user

TEXT = "🙂 Ada Quill, a research chemist, left Leeds for Leeds."


@pytest.fixture
def fill(collection):
    return make_fill(make_query(collection), evidence=TEXT)


@pytest.fixture
def addition(fill):
    document = fill.best_response.document_id
    return {"query_id": fill.query_id, "slot": "per:cities_of_residence", "value": "Leeds", "document_id": document}


def test_a_correction_is_a_confirmed_fill_until_the_verdict_is_undone(api, fill):
    given = api.post("/judgments", {"fill_id": fill.pk, "verdict": "inexact", "correction": "research chemist"})

    right = api.get(f"/fills/{given['correction_fill_id']}")
    assert (given["verdict"], right["value"], right["verdict"]) == ("inexact", "research chemist", "correct")
    assert TEXT[slice(*right["best_response"]["value_span"])] == "research chemist"
    api.post(f"/judgments/{given['id']}/undo")
    assert api.get(f"/fills/{right['id']}")["verdict"] == ""


@pytest.mark.parametrize(("verdict", "text"), [("wrong", "poet"), ("inexact", "Chemist"), ("inexact", " ")])
def test_a_senseless_correction_stores_nothing(api, fill, verdict, text):
    response = api.send("POST", "/judgments", {"fill_id": fill.pk, "verdict": verdict, "correction": text})

    assert (response.status_code, Judgment.objects.count()) == (400, 0)


@pytest.mark.parametrize(("span", "stored"), [(None, [38, 43]), ([48, 53], [48, 53])])
def test_a_fill_added_twice_is_confirmed_once(api, addition, span, stored):
    added, again = (api.post("/fills", addition | {"value_span": span}) for _ in range(2))

    assert (added["verdict"], added["by_hand"], added["best_response"]["value_span"]) == ("correct", True, stored)
    assert (again, Judgment.objects.count()) == (added, 1)


@pytest.mark.parametrize(
    "change",
    [
        {"slot": "per:hobby"},
        {"slot": "org:founded_by"},
        {"slot": "per:date_of_birth"},
        {"value": "Paris"},
        {"value": ""},
        {"value_span": [9, 3]},
        {"value_span": [0, 999]},
    ],
)
def test_a_fill_that_the_document_cannot_give_is_refused(api, collection, addition, change):
    assert (api.send("POST", "/fills", addition | change).status_code, collection.fills.count()) == (400, 1)


def test_a_fill_cannot_cite_another_collection(api, addition):
    other = make_collection()

    for change in {"document_id": make_document(other, TEXT).pk}, {"query_id": make_query(other).pk}:
        assert api.send("POST", "/fills", addition | change).status_code == 404


def test_a_passage_that_two_rejected_is_restored_by_one(api, caller_as, fill):
    document, path = fill.best_response.document_id, f"/fills/{fill.pk}/evidence"
    passage = {"document_id": document, "evidence_span": [0, len(TEXT)], "rejected": True}
    other = caller_as(Role.REVIEWER)

    for caller in api, api, other:
        assert caller.send("PUT", path, passage).json()["rejected_evidence"] == [[document, 0, len(TEXT)]]
    assert Judgment.objects.count() == 2
    assert other.send("PUT", path, passage | {"rejected": False}).json()["rejected_evidence"] == []
    assert api.send("PUT", path, passage | {"evidence_span": [0, 5]}).status_code == 400


def test_reference_facts_mark_the_fills_that_they_hold(api, fill):
    fact = {"name": "Ada Quill", "slot": "per:title", "value": "chemist", "node_id": "E1"}

    assert api.post("/facts", [fact]) == {"added": 1, "updated": 0, "unchanged": 0}
    assert api.get(f"/fills/{fill.pk}")["redundant"]
    refused = api.send("POST", "/facts?replace=true", [fact, fact | {"slot": "per:hobby"}])
    assert refused.json()["detail"].startswith("Item 2")

    api.post("/facts?replace=true", [fact | {"value": "poet"}])
    assert [(item["value"], item["node_id"]) for item in api.get("/facts")["items"]] == [("poet", "E1")]
    assert not api.get(f"/fills/{fill.pk}")["redundant"]


def test_members_are_added_changed_and_removed_but_an_admin_stays(api):
    make_user("rita")
    [me] = api.get("/members")["items"]

    added = api.post("/members", {"user": "rita", "role": "viewer"})
    api.post("/members", {"user": "rita", "role": "reviewer"})
    assert api.get("/members")["items"] == [me, {"id": added["id"], "user": "rita", "role": "reviewer"}]
    assert api.send("DELETE", f"/members/{added['id']}").status_code == 204

    assert "Nobody has" in api.send("POST", "/members", {"user": "sam", "role": "viewer"}).json()["detail"]
    assert "only admin" in api.send("DELETE", f"/members/{me['id']}").json()["detail"]
    assert api.get("/members")["items"] == [me]
