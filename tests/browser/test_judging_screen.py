import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from kbpweb.review.judging import reject_evidence
from kbpweb.review.models import Judgment
from kbpweb.runs.models import Fill
from kbpweb.runs.scoring import rescore
from tests.factories import PASSWORD, make_document, make_fill, make_member, make_query, make_response

NAME = "Ada <b>Quill</b> 👩🏽‍🔬"
TITLES = ["chemist", "<script>alert(1)</script>", "poet 😀", "judge"]


@pytest.fixture
def query(collection):
    query = make_query(collection, NAME)
    for rank, title in enumerate(TITLES):
        make_fill(query, "per:title", title, 0.9 - rank / 10, evidence=f"😀😀 Hi.\r\n{NAME} is a senior {title}.")
    return query


@pytest.fixture
def page(sign_in, reviewer, query):
    return sign_in(reviewer, f"/c/{query.collection_id}/review/")


def current(page):
    return page.locator(".row[aria-current]")


def saved_verdicts(page):
    expect(page.locator("#outbox")).to_have_text("Saved")
    return dict(Fill.objects.exclude(verdict="").values_list("value", "verdict"))


def test_one_key_judges_and_moves_on_and_undo_goes_back(page):
    expect(page.locator(".row mark")).to_have_text([words for title in TITLES for words in (NAME, title)])

    page.keyboard.type("cwu")
    expect(current(page).locator(".claim .value")).to_have_text("judge")
    assert saved_verdicts(page) == {TITLES[0]: "correct", TITLES[1]: "wrong", TITLES[2]: "unsure"}

    page.keyboard.type("zz")
    expect(current(page).locator(".claim .value")).to_have_text(TITLES[1])
    assert saved_verdicts(page) == {TITLES[0]: "correct"}
    assert Judgment.objects.count() == 5

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Undo")


def test_a_key_held_down_judges_one_fill(page):
    for _ in range(3):
        page.keyboard.down("c")

    assert saved_verdicts(page) == {"chemist": "correct"}


def test_the_mouse_judges_corrects_and_undoes(page):
    page.locator(".row").nth(3).get_by_role("button", name="Wrong").click()
    first = page.locator(".row").first
    first.get_by_role("button", name="Inexact").click()
    first.locator(".evidence").evaluate(
        "p => getSelection().setBaseAndExtent(p.childNodes[2], ' is a '.length, p.childNodes[3].firstChild, 7)"
    )
    expect(page.get_by_label("Right value")).to_have_value("senior chemist")
    page.get_by_role("button", name="Save").click()

    assert saved_verdicts(page) == {"judge": "wrong", "chemist": "inexact", "senior chemist": "correct"}
    response = Fill.objects.get(value="senior chemist").best_response
    assert response.value_span.cut(response.document.text) == "senior chemist"

    page.get_by_role("button", name="Undo").click()
    assert saved_verdicts(page) == {"judge": "wrong"}


def test_a_correction_that_the_slot_cannot_take_comes_back_with_the_reason(sign_in, reviewer, collection):
    make_fill(make_query(collection), "per:date_of_birth", "1954-XX-XX")
    page = sign_in(reviewer, f"/c/{collection.pk}/review/")

    page.keyboard.type("isoon\n")
    expect(page.locator(".correction")).to_contain_text("“soon” is not a date")
    expect(page.locator("#outbox")).to_contain_text("Not saved")
    assert not Judgment.objects.exists()

    page.get_by_label("Right value").fill("28 July 1954")
    page.keyboard.press("Enter")
    assert saved_verdicts(page) == {"1954-XX-XX": "inexact", "1954-07-28": "correct"}


def test_saved_is_shown_only_after_the_commit_and_the_next_fill_does_not_wait_for_it(page):
    held = []
    page.route("**/act/", lambda route: held.append(route))

    with page.expect_request("**/act/"):
        page.keyboard.press("c")
    expect(current(page).locator(".claim .value")).to_have_text(TITLES[1])
    expect(page.locator("#outbox")).to_have_text("Saving…")
    assert not Judgment.objects.exists()

    held[0].continue_()
    assert saved_verdicts(page) == {"chemist": "correct"}


def test_verdicts_wait_out_a_lost_network_and_a_reload(page):
    page.route("**/act/", lambda route: route.abort())
    page.keyboard.type("cwcz")
    expect(page.locator("#outbox")).to_contain_text("4 verdicts waiting")

    page.reload()
    expect(page.locator("#outbox")).to_contain_text("4 verdicts waiting")
    expect(page.locator(".row .state")).to_have_text(["correct", "wrong", "", ""])

    page.unroute("**/act/")
    assert saved_verdicts(page) == {TITLES[0]: "correct", TITLES[1]: "wrong"}
    assert Judgment.objects.count() == 4


def test_a_verdict_whose_answer_was_lost_is_stored_once(page):
    page.route("**/act/", lambda route: route.fetch() and route.abort())

    page.keyboard.press("c")
    expect(page.locator("#outbox")).to_contain_text("1 verdict waiting")
    assert Judgment.objects.count() == 1

    page.unroute("**/act/")
    assert saved_verdicts(page) == {"chemist": "correct"}
    assert Judgment.objects.count() == 1


def test_verdicts_wait_for_their_own_reviewer_to_sign_in_again(page, collection, reviewer):
    def sign_in_as(username):
        page.get_by_label("Username").fill(username)
        page.get_by_label("Password").fill(PASSWORD)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    make_member(collection, username="other", password=PASSWORD)
    Session.objects.all().delete()
    page.keyboard.type("cw")
    expect(page.locator("#outbox")).to_contain_text("2 verdicts waiting. Your login has expired.")

    page.locator("#outbox").get_by_role("link", name="Sign in").click()
    sign_in_as("other")
    page.get_by_role("button", name="Sign out").click()
    assert not Judgment.objects.exists()

    sign_in_as(reviewer.username)
    assert saved_verdicts(page) == {TITLES[0]: "correct", TITLES[1]: "wrong"}
    assert [judgment.reviewer for judgment in Judgment.objects.all()] == [reviewer, reviewer]


def test_verdicts_of_someone_who_is_no_longer_a_reviewer_wait_until_they_discard_them(page, reviewer):
    reviewer.memberships.update(role="viewer")
    page.keyboard.press("c")
    expect(page.locator("#outbox")).to_contain_text("1 verdict waiting. The server refuses")

    page.evaluate("window.confirm = () => true; 0")
    page.get_by_role("button", name="discard them").click()

    expect(page.locator("#outbox")).to_have_text("")
    assert not Judgment.objects.exists()


def test_an_earlier_verdict_is_found_in_the_history_and_corrected_or_undone(page):
    page.keyboard.press("c")
    assert saved_verdicts(page) == {"chemist": "correct"}
    page.get_by_role("link", name="History").click()
    with page.expect_navigation():
        page.get_by_role("link", name="chemist").click()

    page.get_by_role("button", name="Undo this").click()
    assert saved_verdicts(page) == {}
    expect(page.locator(".row .state")).to_have_text("")

    page.keyboard.press("w")
    assert saved_verdicts(page) == {"chemist": "wrong"}


def test_a_row_opens_to_its_evidence_and_each_piece_can_be_rejected(page, query):
    fill = Fill.objects.get(value="chemist")
    other = make_response(fill, make_document(query.collection, f"{NAME} is no chemist."), confidence=0.3)

    page.keyboard.press("o")
    details = page.locator(".details")
    expect(details).to_contain_text("Other values")
    passage = details.locator(".passages li", has_text="is no chemist")
    passage.get_by_role("button", name="Reject this evidence").click()
    assert saved_verdicts(page) == {}
    assert Fill.objects.get(pk=fill.pk).rejected_evidence == [[other.document_id, *other.evidence_span]]

    reject_evidence(fill, make_member(query.collection), (other.document_id, *other.evidence_span))
    page.keyboard.type("oo")
    passage.get_by_role("button", name="Restore").click()
    assert saved_verdicts(page) == {}
    assert Fill.objects.get(pk=fill.pk).rejected_evidence == []


def test_judging_runs_on_past_a_page_and_a_rescoring_without_skipping(sign_in, reviewer, collection):
    query, document = make_query(collection), make_document(collection)
    for number in range(60):
        fill = Fill.objects.create(
            collection=collection, query=query, slot="per:title", key=f"t{number}", value=f"t{number}", status="chosen"
        )
        make_response(fill, document, confidence=number / 1000)
    page = sign_in(reviewer, f"/c/{collection.pk}/review/")
    expect(page.locator(".row")).to_have_count(50)

    rescore(collection)  # Every fill now stands above the cursor.
    page.keyboard.type("c" * 40)
    expect(page.locator(".row").nth(50)).to_be_attached()  # How many come depends on the verdicts saved by then.
    page.keyboard.type("c" * 10)
    expect(page.locator(".row")).to_have_count(60)
    page.keyboard.type("c" * 10)

    assert len(saved_verdicts(page)) == 60
    assert Judgment.objects.count() == 60
