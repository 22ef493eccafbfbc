from playwright.sync_api import expect

from kbpweb.review.judging import judge
from tests.factories import make_fill, make_query


def test_an_audit_lets_the_rest_be_accepted_unseen(sign_in, reviewer, collection):
    for number in range(40):
        make_fill(make_query(collection, f"Person {number}"), confidence=0.99)
    page = sign_in(reviewer, f"/c/{collection.pk}/model/stopping/")

    page.get_by_label("Precision").fill("60")
    page.get_by_role("button", name="Start the audit").click()
    needed = int(page.get_by_text("more audits").inner_text().split()[1])
    page.get_by_role("link", name="Judge the audit queue").click()
    for position in range(needed):
        page.locator(".row").nth(position).get_by_role("button", name="Correct").click()
    expect(page.locator("#outbox")).to_have_text("Saved")
    page.go_back()
    page.reload()

    expect(page.get_by_role("heading", name=f"{40 - needed} fills can be accepted unseen")).to_be_visible()
    expect(page.get_by_role("img", name="Precision against yield")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download confirmed and accepted").click()
    assert download.value.path().read_text("utf-8-sig").count("accepted") == 40 - needed


def test_an_evaluation_appears_when_the_worker_has_finished(sign_in, reviewer, collection, worker):
    for number in range(6):
        query = make_query(collection, f"Person {number}")
        judge(make_fill(query, value="chemist", features={"genre=news": 1.0}), reviewer, "correct")
        judge(make_fill(query, value="baker", features={"genre=web": 1.0}), reviewer, "wrong")
    page = sign_in(reviewer, f"/c/{collection.pk}/model/evaluation/")

    page.get_by_role("button", name="Evaluate").click()

    expect(page.get_by_role("row", name="Ranked 1.000")).to_be_visible(timeout=120_000)
    expect(page.get_by_role("img", name="Precision by interval")).to_be_visible()
