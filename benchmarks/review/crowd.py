"""Many reviewers judging one collection at once, and a count of what went wrong."""

import random
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from benchmarks.review.client import Reviewer
from kbpweb.corpus.models import Collection

QUEUES = ["ranked", "uncertain", "ranked", "audit"]
RESENT = 0.1  # The share of verdicts that are sent twice at once, as by two tabs after a lost connection.


@dataclass
class _Work:
    handed: set[int] = field(default_factory=set)
    given: dict[uuid.UUID, tuple[int, str]] = field(default_factory=dict)


def judge_together(host: str, collection: Collection, reviewers: int, judgments: int) -> dict[str, float]:
    team = [Reviewer(host, collection, f"reviewer{number}") for number in range(reviewers)]
    start = time.perf_counter()
    with ThreadPoolExecutor(reviewers) as pool:
        works = list(pool.map(lambda number: _work(team[number], number, judgments // reviewers), range(reviewers)))
    seconds = time.perf_counter() - start
    given = {token: verdict for work in works for token, verdict in work.given.items()}
    stored = list(collection.judgments.values_list("token", "fill", "verdict"))
    on_fills = dict(collection.fills.exclude(verdict="").values_list("pk", "verdict"))
    return {
        "reviewers": reviewers,
        "judgments": len(given),
        "lost": len(given.items() - {(token, (fill, verdict)) for token, fill, verdict in stored}),
        "doubled": len(stored) - len({fill for _, fill, _ in stored}),
        "handed_to_two": sum(count > 1 for count in Counter(pk for work in works for pk in work.handed).values()),
        "fills_out_of_step": len(set(given.values()) ^ on_fills.items()),
        "models_made_meanwhile": collection.model_versions.count(),
        "seconds": round(seconds, 1),
    }


def _work(reviewer: Reviewer, number: int, share: int) -> _Work:
    rng, queue, work = random.Random(number), QUEUES[number % len(QUEUES)], _Work()
    with ThreadPoolExecutor(2) as tabs:
        while len(work.given) < share and (fill_ids := reviewer.list_fills(f"queue={queue}")):
            work.handed.update(fill_ids)
            for fill_id in fill_ids[: share - len(work.given)]:
                token, verdict = uuid.uuid4(), rng.choice(["correct", "wrong"])
                copies = 2 if rng.random() < RESENT else 1
                for sent in [tabs.submit(reviewer.judge, fill_id, verdict, queue, token) for _ in range(copies)]:
                    sent.result()
                work.given[token] = (fill_id, verdict)
    return work
