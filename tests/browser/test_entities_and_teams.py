from playwright.sync_api import expect

from extraction.slots import SLOTS
from kbpweb.queries.models import Namesake
from kbpweb.review.judging import judge
from kbpweb.review.models import Judgment, Lease, Policy
from kbpweb.runs.models import Fill
from kbpweb.runs.scoring import revote_queries
from tests.factories import PASSWORD, make_fill, make_member, make_query
from tests.processes import eventually

SELECT = """(text, words) => {
    const node = [...text.childNodes].findLast((node) => node.data?.includes(words));
    const start = node.data.lastIndexOf(words);
    getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""


def test_a_fill_is_added_by_selecting_text_after_emoji_markup_and_crlf(sign_in, reviewer, collection):
    text = "\r\n😀👩🏽‍🔬 <b>a &amp; b</b> 𠮷\r\n"
    text += "Ada Quill, a chemist, saw New\r\nYork.\r\n\r\nAda Quill lives in New\r\nYork now."
    query = make_query(collection)
    document = make_fill(query, evidence=text).best_response.document
    page = sign_in(reviewer, f"/c/{collection.pk}/review/documents/{document.pk}/?query={query.pk}")
    assert page.locator("#text").text_content() == text

    page.locator("#text").evaluate(SELECT, " New\r\nYork ")
    expect(page.get_by_label("Value")).to_have_value("New York")
    page.get_by_label("Slot").select_option("per:cities_of_residence")
    page.get_by_role("button", name="Add as correct").click()

    expect(page.locator(".notice.success")).to_contain_text("New York")
    fill = Fill.objects.get(value="New York")
    assert fill.verdict == "correct"
    assert fill.best_response.value_span == (text.rindex("New"), text.rindex(" now"))
    assert fill.best_response.evidence == "Ada Quill lives in New\r\nYork now."

    page.get_by_role("button", name="This is about a namesake").click()
    expect(page.get_by_role("button", name="It is not about a namesake")).to_be_visible()
    assert Namesake.objects.get().document == document


def test_confirming_a_single_value_in_the_infobox_settles_its_rival(sign_in, reviewer, collection):
    query = make_query(collection, "Ada <i>Quill</i> 😀")
    make_fill(query, "per:city_of_birth", "Bergen", 0.9)
    make_fill(query, "per:city_of_birth", "Oslo", 0.8)
    revote_queries(query.collection_id, [query.pk], SLOTS)
    page = sign_in(reviewer, f"/c/{collection.pk}/review/")
    page.get_by_role("link", name=query.name).first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(query.name)
    expect(page.locator(".chips")).to_contain_text("died on")

    page.get_by_text("1 other candidate").click()
    page.keyboard.type("jc")

    expect(page.locator(".row .state")).to_have_text(["settled", "correct"])
    page.get_by_role("link", name="Review", exact=True).click()
    expect(page.get_by_role("heading", name="Nothing to judge here")).to_be_visible()


def test_a_bulk_verdict_follows_the_filters_is_previewed_and_is_undone_as_one(sign_in, reviewer, collection):
    query = make_query(collection)
    for title, confidence in {"chemist": 0.95, "<u>poet</u> 😀": 0.9, "judge": 0.85, "cook": 0.2}.items():
        make_fill(query, "per:title", title, confidence)
    page = sign_in(reviewer, f"/c/{collection.pk}/review/")
    page.get_by_role("button", name="More filters").click()
    page.get_by_label("Confidence from").fill("80")
    page.keyboard.press("Enter")
    page.wait_for_url("**/review/?least=80")

    page.get_by_role("link", name="Bulk verdict").click()
    expect(page.locator(".claim .value")).to_have_text(["chemist", "<u>poet</u> 😀", "judge"])
    page.get_by_label("judge").uncheck()
    page.get_by_role("button", name="Mark the ticked correct").click()
    expect(page.locator(".notice")).to_have_text("Marked 2 fills correct.")
    assert {fill.value for fill in Fill.objects.filter(verdict="correct")} == {"chemist", "<u>poet</u> 😀"}

    page.get_by_role("button", name="Undo all").click()
    expect(page.locator(".notice")).to_have_text("Undid 2 verdicts.")
    assert not Fill.objects.exclude(verdict="").exists()


def test_a_blind_second_opinion_raises_a_dispute_that_is_then_settled(sign_in, reviewer, collection):
    Policy.objects.create(collection=collection, second_opinion_percent=100)
    fill = make_fill(make_query(collection))
    judge(fill, make_member(collection, username="first"), "correct")
    page = sign_in(reviewer, f"/c/{collection.pk}/review/?queue=second")

    page.keyboard.press("o")
    expect(page.locator(".details")).to_contain_text("Evidence")
    expect(page.locator(".row")).not_to_contain_text("first")
    expect(page.locator(".row .state")).to_have_text("")
    page.keyboard.press("w")
    expect(page.locator(".row .state")).to_have_text("disputed")

    page.get_by_role("link", name="Team").click()
    expect(page.get_by_role("row", name="first and rita")).to_contain_text("0%")
    with page.expect_navigation():
        page.get_by_role("link", name="1 dispute to settle").click()
    expect(page.locator(".row .badge")).to_have_text(["disputed", "first: correct", "rita: wrong"])
    page.keyboard.press("c")
    expect(page.locator("#outbox")).to_have_text("Saved")
    assert Fill.objects.get().verdict == "correct"


def test_the_audit_hides_scores_and_records_the_chance_of_being_drawn(sign_in, reviewer, collection):
    make_fill(make_query(collection), confidence=0.87)
    page = sign_in(reviewer, f"/c/{collection.pk}/review/?queue=audit")

    page.keyboard.press("o")
    expect(page.locator(".details")).to_contain_text("Evidence")
    assert "87%" not in page.locator(".row").inner_text()
    page.keyboard.press("c")

    expect(page.locator("#outbox")).to_have_text("Saved")
    judgment = Judgment.objects.get()
    assert (judgment.queue, judgment.confidence) == ("audit", None)
    assert 0 < judgment.probability <= 1


def test_leaving_the_list_gives_its_fills_to_the_next_reviewer(sign_in, reviewer, collection):
    make_fill(make_query(collection))
    first = sign_in(reviewer, f"/c/{collection.pk}/review/")
    second = sign_in(make_member(collection, password=PASSWORD), f"/c/{collection.pk}/review/")
    expect(second.locator(".row")).to_have_count(0)
    expect(second.locator(".end")).to_contain_text("Other reviewers have 1 fill on screen")

    first.get_by_role("link", name="History").click()
    eventually(lambda: not Lease.objects.exists())
    second.reload()

    expect(second.locator(".row")).to_have_count(1)
