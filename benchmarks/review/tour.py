"""Follows every link through the demo and an empty collection, and inspects one page of each kind."""

import re
import shutil
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.review.client import Reviewer
from kbpweb.corpus.collections import create_collection
from kbpweb.corpus.models import Role
from kbpweb.demo.loading import demo_run
from kbpweb.learning.retraining import retrain
from kbpweb.learning.scheduling import start_evaluation
from kbpweb.review.bulk import judge_in_bulk
from kbpweb.review.judging import judge
from kbpweb.review.queues import open_fills
from kbpweb.runs.starting import wait_for

LOOKS = {"light": ("light", 1280), "dark": ("dark", 1280), "narrow": ("light", 375)}
_UNLINKED = ["/no-such-page/", "/sign-in/"]
_LINKS = "[...document.links].filter(a => a.origin == location.origin).map(a => a.pathname + a.search)"
_AXE = "axe.run({resultTypes: ['violations']}).then(r => r.violations.map(v => [v.impact, v.id, v.nodes[0].html]))"


def prepare(host: str) -> Reviewer:
    """Give the pages something to show: verdicts, an audit, a dispute, a batch, a model and an evaluation."""
    collection = wait_for(demo_run()).collection
    admin, other = Reviewer(host, collection, "ana", Role.ADMIN), Reviewer(host, collection, "ben")
    for fill in collection.fills.filter(pk__in=admin.list_fills("queue=audit")):
        judge(fill, admin.user, "correct" if fill.confidence > 0.4 else "wrong", "audit")
    judge(collection.fills.filter(verdict="correct")[0], other.user, "wrong", "second", blind=True)
    judge_in_bulk(collection, {open_fills(collection)[0].pk: ""}, admin.user, "correct", uuid.uuid4())
    retrain(collection)
    start_evaluation(collection)
    while collection.evaluations.filter(job__finished_at=None).exists():
        time.sleep(0.5)
    create_collection("Empty", admin.user)
    return admin


def inspect_pages(reviewer: Reviewer, axe: str, screenshots: Path | None) -> dict[str, int]:
    found = Counter(dict.fromkeys(["pages", "critical", "serious", "moderate", "minor", "wider_than_the_screen"], 0))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=f"http://{reviewer.host}")
        reviewer.sign_in(page.context)
        for kind in _visit(page):
            found["pages"] += 1
            page.evaluate(axe)
            for look, (scheme, width) in LOOKS.items():
                page.emulate_media(color_scheme=scheme)
                page.set_viewport_size({"width": width, "height": 800})
                problems = page.evaluate(_AXE)
                if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                    problems.append(["wider_than_the_screen", "", ""])
                for impact, rule, html in problems:
                    found[impact] += 1
                    print(kind, look, impact, rule, html[:120], flush=True)
                if screenshots:
                    page.screenshot(path=screenshots / f"{look}{re.sub(r'[^a-z0-9]+', '-', kind)}.png", full_page=True)
    return dict(found)


def _visit(page: Page) -> Iterator[str]:
    waiting, seen = ["/", *_UNLINKED], set()
    while waiting:
        address = waiting.pop(0)
        path = re.sub(r"(?<!/c)/\d+/", "/n/", address.partition("?")[0])
        kind = " ".join([path, *re.findall(r"queue=\w+|fill(?==)|query(?==)", address)])
        if kind in seen or re.search("/download/|^/admin/|/openapi", address):
            continue
        seen.add(kind)
        response = page.goto(address)
        if response and response.status >= 500:
            raise RuntimeError(f"{address}: {response.status}")
        if "/review/?fill=" in address:
            page.wait_for_selector(".details")
        waiting += page.evaluate(_LINKS)
        yield kind
