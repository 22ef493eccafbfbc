"""A large corpus with 100 queries: `python -m benchmarks.scale --documents 100000`.

The text is generated (see newswire.py). Whatever the size, 1,000 documents name a query, so only the corpus grows.
The time that parsing it all would take is an estimate, from 200 documents in one spaCy process. The last line is JSON.
"""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click
import numpy as np

from benchmarks import newswire
from benchmarks.scratch import scratch_installation
from extraction.records import Query
from extraction.slots import Kind

if TYPE_CHECKING:
    from kbpweb.corpus.models import Collection

QUERIES, NAMING_A_QUERY, PARSED = 100, 1_000, 200
COMMON_EVERY = 5
DOCUMENTS_A_FILE = 100_000


def people(count: int) -> Iterator[str | None]:
    """Whom each document is about. Each query has one at least, and a fifth are about one more person."""
    random = np.random.default_rng(0)
    asked = [*range(QUERIES), *random.choice(QUERIES, NAMING_A_QUERY - QUERIES, p=newswire.zipf_weights(QUERIES))]
    places = random.choice(np.flatnonzero(np.arange(count) % COMMON_EVERY), NAMING_A_QUERY, replace=False)
    about = dict(zip(places.tolist(), asked, strict=True))
    for number in range(count):
        person = about.get(number) if number % COMMON_EVERY else QUERIES
        yield None if person is None else newswire.name(person)


def import_corpus(collection: "Collection", count: int, folder: Path) -> dict[str, float]:
    from benchmarks.filling import peak_megabytes, processor_seconds, timed
    from kbpweb.corpus.importing import import_paths
    from kbpweb.queries.adding import add_queries

    documents = newswire.documents(people(count))
    files = [
        newswire.write_lines(folder / f"{start}.jsonl", islice(documents, DOCUMENTS_A_FILE))
        for start in range(0, count, DOCUMENTS_A_FILE)
    ]
    queries = [Query("", newswire.name(number), Kind.PER) for number in range(QUERIES)]
    used = processor_seconds()
    seconds = timed(lambda: (import_paths(collection, files, print), add_queries(collection, queries)))
    return {
        "documents": collection.census().documents,
        "import_s": round(seconds, 1),
        "import_cpu_s": round(processor_seconds() - used, 1),
        "import_mb": peak_megabytes(os.getpid()),
    }


def run_queries(collection: "Collection", count: int) -> dict[str, float]:
    from django.db import connection

    from benchmarks.filling import spacy_seconds, watched_run

    watched = watched_run(collection)
    sample = [document["text"] for document in islice(newswire.documents(people(count)), PARSED)]
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database()) / 1000000")
        (database_megabytes,) = cursor.fetchone()
    return {
        "documents_read": watched.run.documents_read,
        "run_s": round(watched.seconds, 1),
        "first_fill_s": round(watched.first_fill_seconds, 1),
        "fills": collection.fills.count(),
        "worker_mb": watched.worker_megabytes,
        "database_mb": database_megabytes,
        "estimated_parse_s": round(spacy_seconds(sample) * count / PARSED),
    }


def run_common_name(collection: "Collection") -> dict[str, float]:
    """Run the name that a fifth of the documents hold, while a reviewer lists fills and judges them."""
    from benchmarks.filling import timed, watched_run
    from benchmarks.review.client import Reviewer, serving
    from kbpweb.learning.models import Schedule
    from kbpweb.queries.adding import add_queries

    name = newswire.name(QUERIES)
    add_queries(collection, [Query("", name, Kind.PER)])
    Schedule.objects.update_or_create(collection=collection, defaults={"retrain_after": 0})
    listing: list[float] = []
    judging: list[float] = []

    def review() -> None:
        fills: list[int] = []
        listing.append(timed(lambda: fills.extend(reviewer.list_fills(f"entity={name.replace(' ', '+')}"))))
        judging.extend(timed(partial(reviewer.judge, fill, "unsure")) for fill in fills[:1])

    with serving() as host:
        reviewer = Reviewer(host, collection, "reviewer")
        watched = watched_run(collection, name, review)
    retrieved = watched.run.documents_retrieved
    _, named, used = watched.run.capped[0] if watched.run.capped else (name, retrieved, retrieved)
    return {
        "common_named_in": named,
        "common_read": retrieved,
        "common_used": used,
        "common_run_s": round(watched.seconds, 1),
        "common_first_fill_s": round(watched.first_fill_seconds, 1),
        "common_worker_mb": watched.worker_megabytes,
        "list_median_ms": round(1000 * statistics.median(listing)),
        "list_slowest_ms": round(1000 * max(listing)),
        "judge_median_ms": round(1000 * statistics.median(judging)),
        "judge_slowest_ms": round(1000 * max(judging)),
    }


def time_pages(collection: "Collection") -> dict[str, int]:
    """The median of five requests for each page whose work could grow with the corpus, in milliseconds."""
    from django.test import Client

    from kbpweb.accounts.models import User

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("timer"), "django.contrib.auth.backends.ModelBackend")
    root = f"/c/{collection.pk}/"
    pages = {
        "overview": root,
        "runs": f"{root}runs/",
        "documents": f"{root}documents/",
        "documents_last": f"{root}documents/?page=1000000",
        "search_name": f"{root}documents/?q={newswire.name(1)}",
        "search_the": f"{root}documents/?q=of+the",
        "admin_documents": "/admin/corpus/document/",
        "admin_search": "/admin/corpus/document/?q=WIRE_0000042",
    }

    def milliseconds(path: str) -> int:
        started = time.perf_counter()
        if (status := client.get(path).status_code) != 200:
            raise SystemExit(f"{path}: {status}")
        return round(1000 * (time.perf_counter() - started))

    return {f"{name}_ms": statistics.median_low(map(milliseconds, [path] * 5)) for name, path in pages.items()}


@click.command(help=__doc__)
@click.option("--documents", type=click.IntRange(2 * NAMING_A_QUERY), default=100_000, show_default=True)
@click.option("--common-name", is_flag=True, help="Then run a name that is in a fifth of them.")
def main(documents: int, common_name: bool) -> None:
    with scratch_installation(worker=True), tempfile.TemporaryDirectory() as folder:
        from benchmarks.filling import warm_up
        from kbpweb.corpus.collections import create_collection

        warm_up()
        collection = create_collection("Newswire")
        figures = import_corpus(collection, documents, Path(folder))
        figures |= run_queries(collection, documents)
        figures["share_of_parse"] = round((figures["import_s"] + figures["run_s"]) / figures["estimated_parse_s"], 4)
        figures |= time_pages(collection)
        if common_name:
            figures |= run_common_name(collection)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
