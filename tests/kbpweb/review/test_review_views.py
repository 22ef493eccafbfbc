import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from extraction.confidence.model import ConfidenceModel
from kbpweb.review import urls
from kbpweb.review.bulk import judge_in_bulk
from kbpweb.review.judging import judge, reject_evidence
from kbpweb.review.models import Judgment, Lease
from kbpweb.runs.models import Response, Run
from tests.factories import make_collection, make_document, make_fill, make_member, make_query, make_response, make_user

ROLES = ["viewer", "reviewer", "admin"]
NEEDS = [
    ("get", "", "viewer"),
    ("get", "fills/{fill}/", "viewer"),
    ("get", "entities/{query}/", "viewer"),
    ("get", "documents/{document}/?query={query}", "viewer"),
    ("get", "history/", "viewer"),
    ("get", "team/", "viewer"),
    ("get", "bulk/", "reviewer"),
    ("post", "bulk/", "reviewer"),
    ("post", "act/", "reviewer"),
    ("post", "hold/", "reviewer"),
    ("post", "documents/{document}/?query={query}", "reviewer"),
    ("post", "entities/{query}/namesakes/{document}/", "reviewer"),
    ("post", "bulk/{batch}/undo/", "admin"),  # Someone else's batch.
    ("post", "team/", "admin"),
    ("get", "key/", "admin"),
]


@pytest.fixture
def root(client, collection, rita):
    client.force_login(rita)
    return f"/c/{collection.pk}/review/"


@pytest.fixture
def act(client, root, rita):
    def send(fill, sender=rita, **action):
        action = {"token": uuid.uuid4(), "fill": fill.pk, "queue": "ranked", "blind": True, **action}
        body = {"reviewer": sender.reviewer_key, "actions": [action]}
        return client.post(f"{root}act/", body, content_type="application/json")

    return send


def ids_in(collection, reviewer):
    fill = make_fill(make_query(collection))
    batch = judge_in_bulk(collection, {fill.pk: ""}, reviewer, "wrong", uuid.uuid4())
    return {"fill": fill.pk, "query": fill.query_id, "document": fill.best_response.document_id, "batch": batch.pk}


def test_every_page_and_action_needs_its_role(client, collection, root, sam):
    ids, outsider = ids_in(collection, sam), make_user()
    members = {role: make_member(collection, role) for role in ROLES}
    reached = set()
    for method, path, needed in NEEDS:
        send, url = getattr(client, method), root + path.format(**ids)
        client.logout()
        assert send(url).url.startswith("/sign-in/")
        client.force_login(outsider)
        assert send(url).status_code == 404
        for role, member in members.items():
            client.force_login(member)
            response = send(url)
            assert (response.status_code == 403) == (ROLES.index(role) < ROLES.index(needed)), (url, role)
            assert response.status_code != 404
        reached.add(response.resolver_match.url_name)
    assert reached == {page.name for page in urls.pages}


def test_another_collections_things_are_out_of_reach(client, root, act, sam):
    elsewhere = make_collection()
    ids = ids_in(elsewhere, sam)

    for method, path, _ in NEEDS:
        if "{" in path:
            assert getattr(client, method)(root + path.format(**ids)).status_code == 404
    assert act(elsewhere.fills.get(), verdict="correct").json()["refusals"] != [None]
    assert elsewhere.fills.get().verdict == "wrong"


def test_a_judgment_holds_the_queue_and_the_confidence_that_was_shown(query, act, rita):
    fill = make_fill(query, confidence=0.8)

    answer = act(fill, verdict="wrong", queue="uncertain", shown=0.52).json()

    assert answer == {"refusals": [None], "fills": {str(fill.pk): {"verdict": "wrong", "standing": ""}}}
    judgment = Judgment.objects.get()
    assert (judgment.reviewer, judgment.queue, judgment.confidence) == (rita, "uncertain", 0.52)


@pytest.mark.parametrize(
    "action",
    [
        {"verdict": "banana"},
        {"verdict": "correct", "shown": 7.5},
        {"verdict": "correct", "token": "x"},
        {"verdict": "correct", "queue": "key"},
        {"correction": "a\0b"},
        {"correction": "\ud83d"},
        {"place": "1,2"},
        {"place": 7},
        {"place": "999999,0,5"},
    ],
)
def test_a_bad_action_is_refused_with_a_reason(query, act, action):
    assert act(make_fill(query), **action).json()["refusals"][0]
    assert not Judgment.objects.exists()


def test_verdicts_are_not_stored_under_whoever_signed_in_next(query, act, sam):
    assert act(make_fill(query), sam, verdict="correct").status_code == 409
    assert not Judgment.objects.exists()


@pytest.mark.parametrize(
    ("search", "status"),
    [
        ("after=0~nan_1", 200),
        ("after=x", 200),
        (f"after=0~0.5_{10**30}", 200),
        ("least=high", 400),
        ("entity=%00", 400),
    ],
)
def test_a_mangled_address_gets_a_page(client, root, search, status):
    assert client.get(f"{root}?{search}").status_code == status


def test_the_list_reads_no_more_as_it_grows(client, root, query):
    def statements():
        with CaptureQueriesContext(connection) as captured:
            client.get(root)
        return [statement["sql"] for statement in captured]

    make_fill(query)
    few = statements()
    for number in range(5):
        make_fill(make_query(query.collection, f"Person {number}"))

    assert len(statements()) == len(few)
    assert all("LIMIT" in sql for sql in few if "COUNT(" in sql and "review_lease" not in sql)


def test_rows_are_marked_as_new_redundant_or_without_a_span(client, root, query):
    first, latest = (Run.objects.create(collection=query.collection, state="done") for _ in range(2))
    badges = {
        make_fill(query, value="chemist", first_run=first): [],
        make_fill(query, value="poet", first_run=latest): ["new"],
        make_fill(query, value="cook", redundant=True): ["already in the KB"],
        make_fill(query, value="化学家", evidence="Ada Quill works."): ["value not in the text"],
    }

    rows = client.get(root).context["rows"]

    assert {row.id: row.notes for row in rows} == {str(fill.pk): notes for fill, notes in badges.items()}


def test_details_explain_the_confidence_except_in_a_blind_queue(client, root, query, sam):
    fill = make_fill(query, confidence=0.77, features={"slot_name=per:title": 1.0})
    make_response(fill, fill.best_response.document, "dependency-patterns", 0.5)
    make_response(fill, make_document(query.collection, "A chemist, Ada Quill."), confidence=0.4)
    make_fill(query, value="poet")
    judge(fill, sam, "correct")
    query.collection.model_versions.create(
        system="default", number=1, is_live=True, weights=ConfidenceModel({"slot_name=per:title": -1.25}).to_dict()
    )
    hints = ["77%", "dependency-patterns", "-1.25", "The slot", "poet", "sam"]

    shown, blind = (client.get(f"{root}fills/{fill.pk}/?queue={queue}").text for queue in ("ranked", "second"))

    assert [hint for hint in hints if hint in shown] == hints
    assert [hint for hint in hints if hint in blind] == []
    assert shown.count("data-place") == blind.count("data-place") == 2


def test_a_fill_that_another_holds_is_named_as_theirs_when_leases_are_renewed(client, root, query, sam):
    lost, kept = make_fill(query, value="chemist"), make_fill(query, value="poet")
    page = client.get(root).context["page_id"]
    Lease.objects.filter(fill=lost).update(reviewer=sam)

    answer = client.post(f"{root}hold/", {"page": page, "queue": "ranked", "fills": f"{lost.pk},{kept.pk}"}).json()

    assert answer["holders"] == {str(lost.pk): "sam"}


def test_a_selection_that_does_not_match_the_document_is_refused(client, root, query):
    document = make_document(query.collection, "😀 Ada Quill is a chemist.")
    in_utf16_units = {"slot": "per:title", "value": "chemist", "selected": "chemist", "start": 18, "end": 25}

    response = client.post(f"{root}documents/{document.pk}/?query={query.pk}", in_utf16_units)

    assert "does not match the document" in response.text
    assert not query.fills.exists()


def rejected_by(fill, *reviewers):
    place = (fill.best_response.document_id, *fill.best_response.evidence_span)
    return [reject_evidence(fill, reviewer, place) for reviewer in reviewers]


def standing_judgments():
    return list(Judgment.objects.standing().order_by("pk"))


@pytest.mark.parametrize("shown", [0, 1])
def test_restoring_a_passage_undoes_everyones_rejection_of_it_and_no_other(query, act, rita, sam, shown):
    fill = make_fill(query)
    other = make_response(fill, confidence=0.5)
    elsewhere = reject_evidence(fill, sam, (other.document_id, *other.evidence_span))
    rejections = rejected_by(fill, rita, sam)

    act(fill, undoes=rejections[shown].token, restores=True)

    fill.refresh_from_db()
    assert fill.rejected_evidence == [list(elsewhere.place)]
    assert [(row.undoes, row.reviewer) for row in Judgment.objects.exclude(undoes=None).order_by("undoes")] == [
        (rejection, rita) for rejection in rejections
    ]


def test_a_restoring_that_is_sent_again_spares_a_later_rejection(query, act, rita, sam):
    fill = make_fill(query)
    (first,) = rejected_by(fill, sam)
    act(fill, undoes=first.token, restores=True)
    later = rejected_by(fill, rita)

    act(fill, undoes=first.token, restores=True)

    assert standing_judgments() == later


@pytest.mark.parametrize("how", [{}, {"restores": True, "queue": "second"}])
def test_an_undo_or_a_blind_restoring_takes_back_only_ones_own_rejection(query, act, rita, sam, how):
    fill = make_fill(query)
    theirs, own = rejected_by(fill, sam, rita)

    act(fill, undoes=own.token, **how)

    assert standing_judgments() == [theirs]


def test_history_pages_through_the_batches(client, collection, root):
    batches = [collection.batches.create(description=f"Batch {number}") for number in range(12)][::-1]

    first = client.get(f"{root}history/")
    second = client.get(f"{root}history/?batches_before={batches[9].pk}")

    assert f"?batches_before={batches[9].pk}" in first.text
    assert (first.context["batches"], second.context["batches"]) == (batches[:10], batches[10:])
    assert "Earlier batches" not in second.text


def test_a_fill_whose_every_passage_is_rejected_is_neither_called_settled_nor_explained(client, root, query, sam):
    cities = [make_fill(query, slot="per:city_of_birth", value=city) for city in ("Leeds", "York", "Hull")]
    confirmed, settled, rejected = cities
    query.collection.model_versions.create(
        system="default", number=1, is_live=True, weights=ConfidenceModel({"slot_name=x": 1.0}).to_dict()
    )
    Response.objects.update(features={"slot_name=x": 1.0})
    rejected_by(rejected, sam)
    judge(confirmed, sam, "correct")

    standings = {row.value: row.standing for row in client.get(f"{root}?verdict=any").context["rows"]}

    assert standings == {"Leeds": "", "York": "settled", "Hull": "evidence rejected"}
    assert "Why this confidence" in client.get(f"{root}fills/{settled.pk}/").text
    assert "Why this confidence" not in client.get(f"{root}fills/{rejected.pk}/").text


@pytest.mark.parametrize(("queue", "expected"), [("ranked", ["40%", "77%"]), ("second", [None, None])])
def test_rejecting_and_restoring_answer_with_the_new_confidence_unless_blind(query, act, queue, expected):
    fill = make_fill(query, confidence=0.77)
    best, token = fill.best_response, uuid.uuid4()
    make_response(fill, make_document(query.collection, "A chemist, Ada Quill."), confidence=0.4)

    rejecting = act(
        fill, queue=queue, token=token, place=f"{best.document_id},{best.evidence_start},{best.evidence_end}"
    )
    restoring = act(fill, queue=queue, undoes=token, restores=True)

    assert [answer.json()["fills"][str(fill.pk)].get("percent") for answer in (rejecting, restoring)] == expected
