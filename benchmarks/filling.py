"""What the benchmarks of whole runs share: the job as `kbp fill` does it, and spaCy as its yardstick.

Import it inside `scratch_installation(worker=True)`.
"""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import connection

from extraction.records import Document, Query
from extraction.slots import Kind
from kbpweb.corpus.collections import create_collection
from kbpweb.corpus.documents import store_documents
from kbpweb.corpus.models import Collection
from kbpweb.queries.adding import add_queries
from kbpweb.runs.models import Run
from kbpweb.runs.starting import start_run, wait_for

if TYPE_CHECKING:
    from spacy.language import Language

_WARM_UP = "Ada Quill, {}, was born in Oslo on 2 June 1938. She married Tom Reyes and founded Halden Mills."


@dataclass
class TimedRun:
    run: Run
    seconds: float = 0
    first_fill_seconds: float = 0
    worker_megabytes: int = 0  # The most that any one process has held, what they share included.


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def warm_up() -> None:
    """Wait until the workers have loaded their models, on a text that no benchmark has."""
    collection = create_collection("Warming up")
    store_documents(collection, [Document(str(age), _WARM_UP.format(age)) for age in range(20, 28)])
    add_queries(collection, [Query("", "Ada Quill", Kind.PER)])
    run_to_end(collection)
    collection.delete()


def run_to_end(collection: Collection) -> Run:
    return _finished(wait_for(start_run(collection)))


def watched_run(
    collection: Collection, query: str | None = None, meanwhile: Callable[[], None] = lambda: None
) -> TimedRun:
    """Run every query, or the one of this name, and watch for its first fill and for the workers' memory."""
    started = time.perf_counter()
    keys = list(collection.queries.filter(name=query).values_list("pk", flat=True)) if query else None
    result = TimedRun(start_run(collection, query_ids=keys))
    workers: list[int] = []
    looked = 0.0

    def watch(run: Run) -> None:
        nonlocal looked
        if (now := time.perf_counter() - started) > looked + 0.5:
            looked = now
            workers.extend(_worker_megabytes())  # As it goes, since a process that grows too large is replaced.
            if not result.first_fill_seconds and collection.fills.filter(first_run=run).exists():
                result.first_fill_seconds = now
            meanwhile()

    _finished(wait_for(result.run, watch))
    result.seconds = time.perf_counter() - started
    result.first_fill_seconds = result.first_fill_seconds or result.seconds
    result.worker_megabytes = max([*workers, *_worker_megabytes()])
    return result


def spacy_seconds(texts: Sequence[str]) -> float:
    """The time that this one process takes to parse the texts, with the whole pipeline loaded and warm."""
    nlp = _spacy()
    return timed(lambda: sum(1 for _ in nlp.pipe(texts)))


def processor_seconds() -> float:
    """What this process and its PostgreSQL backend have used so far."""
    counters = Path(f"/proc/{connection.connection.info.backend_pid}/stat").read_text().split()
    return time.process_time() + sum(map(int, counters[13:15])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid: int) -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 // 10**6


@cache
def _spacy() -> "Language":
    import spacy  # Late, so that it is no part of the memory of an import.

    nlp = spacy.load(settings.SPACY_MODEL)
    nlp(_WARM_UP)
    return nlp


def _finished(run: Run) -> Run:
    if run.state != Run.State.DONE or run.failures:
        raise SystemExit(f"The run did not go well: {run.error or run.failures}")
    return run


def _worker_megabytes(parent: int | None = None) -> Iterator[int]:
    for children in Path(f"/proc/{parent or os.getpid()}/task").glob("*/children"):
        with suppress(OSError, IndexError):  # The process has just ended.
            for pid in map(int, children.read_text().split()):
                if b"celery" in Path(f"/proc/{pid}/cmdline").read_bytes():
                    yield peak_megabytes(pid)
                    yield from _worker_megabytes(pid)
