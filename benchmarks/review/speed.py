"""The measurements of `python -m benchmarks.review`: one client, and a new connection for each request."""

import math
import os
import shutil
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from urllib.parse import urlencode

from django.db import connection, transaction
from playwright.sync_api import sync_playwright

from benchmarks.review.client import Reviewer, serving
from benchmarks.review.synthetic import make_collection
from kbpweb.accounts.models import User
from kbpweb.corpus.models import Collection
from kbpweb.learning.models import Schedule
from kbpweb.review.judging import judge
from kbpweb.review.pages import PAGE_SIZE
from kbpweb.review.paging import Cursor

JUDGED_BEFORE = 500
WARM_UP = 16  # Twice the server's threads, each of which opens its own database connection.
SAMPLES = 100
KEY_PAUSE_MS = 150

# From the key going down to the first frame in which another row, with its highlights, is the current one.
_WATCH = """() => {
  window.times = [];
  addEventListener("keydown", (event) => {
    const old = document.querySelector(".row[aria-current]");
    const tick = () => {
      const row = document.querySelector(".row[aria-current]");
      if (row !== old && row.querySelector("mark")) times.push(performance.now() - event.timeStamp);
      else requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }, true);
}"""


def measure(fills: int) -> dict[str, float]:
    collection = _collection_under_review(fills)
    deep = collection.fills.order_by("-confidence", "-pk")[fills * 9 // 10]
    searches = {
        "first": "",
        "90% deep": f"after={Cursor(collection.ranking, ((deep.confidence, deep.pk),)).text}",
        "slot and confidence": "slot=per:spouse&least=50",
        "name": "entity=Ada+Lovelace",
        "one entity": urlencode({"entity": deep.query.name}),
        "most uncertain": "queue=uncertain",
    }
    with serving() as host:
        reviewer = Reviewer(host, collection, "reviewer")
        lists = []
        for name, search in searches.items():
            if not reviewer.list_fills(search):
                raise RuntimeError(f"The list is empty: {name}")
            lists.append(_report(f"list, {name}", _times([partial(reviewer.list_fills, search)] * (WARM_UP + SAMPLES))))
        # No index holds values, so this one reads every fill.
        absent = _report("search for an absent value", _times([partial(reviewer.list_fills, "value=zebra")] * 22, 2))
        verdicts: list[float] = []
        while len(verdicts) < 2 * SAMPLES:
            verdicts += _times([partial(reviewer.judge, pk, "correct") for pk in reviewer.list_fills()], warm_up=0)
        judging = _report("judge", verdicts[WARM_UP:])
        before = collection.judgments.count()
        keys, kilobytes = _in_chromium(reviewer)
        if collection.judgments.count() != before + SAMPLES:
            raise RuntimeError("The keys that were pressed did not all become judgments.")
    key = _report("key to next fill", keys)
    return {
        "fills": fills,
        "rows_a_page": PAGE_SIZE,
        "list_p50_ms": max(p50 for p50, _ in lists),
        "list_p95_ms": max(p95 for _, p95 in lists),  # Of the slowest kind of page.
        "judge_p50_ms": judging[0],
        "judge_p95_ms": judging[1],
        "key_to_next_p50_ms": key[0],
        "key_to_next_p95_ms": key[1],
        "page_kb": kilobytes,
        "value_search_p95_ms": absent[1],
        "load": round(os.getloadavg()[0], 2),
    }


def _collection_under_review(fills: int) -> Collection:
    collection = make_collection(fills)
    Schedule.objects.create(collection=collection, retrain_after=0)  # Retraining is timed apart.
    earlier = User.objects.create_user("earlier")
    with transaction.atomic():
        for fill in collection.fills.order_by("-confidence")[:JUDGED_BEFORE]:
            judge(fill, earlier, "correct")
    with connection.cursor() as cursor:
        # Otherwise the database is still digesting the load while it is timed.
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")
    return collection


def _in_chromium(reviewer: Reviewer) -> tuple[list[float], int]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        reviewer.sign_in(page.context)
        sizes: list[float] = []
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        page.goto(f"http://{reviewer.host}{reviewer.root}", wait_until="networkidle")
        kilobytes = round(sum(sizes) / 1000)
        page.evaluate(_WATCH)
        for _ in range(SAMPLES):
            page.keyboard.press("c")
            page.wait_for_timeout(KEY_PAUSE_MS)
        page.locator('#outbox[data-state="saved"]').wait_for()
        return page.evaluate("times"), kilobytes


def _times(requests: Sequence[Callable[[], object]], warm_up: int = WARM_UP) -> list[float]:
    times = []
    for request in requests:
        start = time.perf_counter()
        request()
        times.append((time.perf_counter() - start) * 1000)
    return times[warm_up:]


def _report(name: str, times: list[float]) -> tuple[float, float]:
    p50, p95 = statistics.median(times), sorted(times)[math.ceil(0.95 * len(times)) - 1]
    print(f"{name:28} p50 {p50:6.1f} ms   p95 {p95:6.1f} ms   ({len(times)} samples)", flush=True)
    return round(p50, 1), round(p95, 1)
