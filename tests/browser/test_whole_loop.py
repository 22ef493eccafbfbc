import csv
import json

from playwright.sync_api import expect

from extraction.confidence.model import ConfidenceModel
from extraction.systems import shipped_model
from kbpweb.runs.models import ModelVersion, Response
from tests.factories import PASSWORD, make_user

PEOPLE = {
    "Marit Olvane": ("1954", "Bergen", "chemist"),
    "Tomas Reyvik": ("1961", "Oslo", "banker"),
    "Ines Calloway": ("1948", "Lisbon", "novelist"),
}


def articles():
    for number, (name, (year, city, title)) in enumerate(PEOPLE.items()):
        text = f"<b>News</b> 😀\r\n\r\n{name}, a {title}, spoke on Monday. {name} was born in {city} in {year}."
        yield json.dumps({"id": f"article-{number}", "text": text})


def test_documents_and_queries_become_a_reviewed_export(worker, sign_in):
    page = sign_in(make_user("admin", PASSWORD, is_superuser=True))
    tabs = page.get_by_role("navigation", name="Collection")

    page.get_by_role("link", name="New collection").first.click()
    page.get_by_label("Name").fill("People <i>& places</i>")
    page.get_by_role("button", name="Create collection").click()

    tabs.get_by_role("link", name="Documents").click()
    upload = {"name": "articles.jsonl", "mimeType": "text/plain", "buffer": "\n".join(articles()).encode()}
    page.get_by_label("Add documents").set_input_files(upload)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("link", name="Continue").click(timeout=120_000)

    tabs.get_by_role("link", name="Queries").click()
    for name in PEOPLE:
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_role("button", name="Add query").click()
        expect(page.get_by_role("link", name=name, exact=True)).to_be_visible()

    tabs.get_by_role("link", name="Runs").click()
    page.get_by_role("button", name="Start a run").click()
    page.get_by_role("link", name="Review fills").click(timeout=120_000)

    def row(slot, value):
        return page.locator(".row", has=page.locator(".claim", has_text=f"{slot} {value}"))

    expect(row("born in (city)", "Bergen").locator("mark")).to_have_text(["Marit Olvane", "Bergen"])
    confidences = [float(each.get_attribute("data-confidence")) for each in page.locator(".row").all()]
    assert confidences == sorted(confidences, reverse=True)
    for _, city, title in PEOPLE.values():
        row("born in (city)", city).get_by_role("button", name="Correct").click()
        row("title", title).get_by_role("button", name="Wrong").click()
    expect(page.locator("#outbox")).to_have_text("Saved")

    tabs.get_by_role("link", name="Model").click()
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_role("link", name="Version 1")).to_be_visible(timeout=120_000)
    retrained = ConfidenceModel.from_dict(ModelVersion.objects.get().weights)
    titles = list(Response.objects.filter(fill__slot="per:title").values_list("features", flat=True))
    assert all(retrained.score(titles) < shipped_model("default").score(titles))

    tabs.get_by_role("link", name="Export").click()
    page.get_by_label("CSV").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        exported = {line["value"] for line in csv.DictReader(file)}
    assert {"Bergen", "Oslo", "Lisbon", "1954-XX-XX"} <= exported
    assert not {"chemist", "banker", "novelist"} & exported
