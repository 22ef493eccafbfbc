"""One undisturbed workload, then the same again and again with a kill in each phase."""

import os
import random
import re
import signal
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.faults.client import Client, new_token
from benchmarks.faults.victims import VICTIMS, WORKER_CHILD, find
from benchmarks.faults.workload import Workload
from kbpweb.local import postgresql
from kbpweb.local.folders import Home
from kbpweb.local.supervisor import MAX_STARTS_IN_A_ROW, SECONDS_TO_PROVE_SOUND
from tests.processes import Installation, eventually

FAULTS = ("jobs_not_done", "workloads_that_differ", "judgments_lost", "judgments_doubled")
PHASES = ("import", "run", "judging", "retraining")


def trial(home: Path, kills: int, seed: int) -> dict[str, Any]:
    database = postgresql.url(Home(home))
    with Installation(home, DATABASE_URL="", CELERY_BROKER_URL="", KBP_URL="") as kbp:
        server = kbp.start("serve", "--port", "0")
        client = Client(re.findall(r"http://[\d.:]+", server.greeting)[0], new_token(kbp))
        killer = Killer(server.pid, kills, seed)
        figures = Counter(dict.fromkeys(FAULTS, 0))
        done: list[Workload] = []
        while not done or killer.planned:
            _ask(database, "DELETE FROM corpus_parse RETURNING 1")  # Or later runs would have little to do.
            done.append(workload := Workload(client))
            for phase in PHASES:
                killer.during(phase, workload.phases[phase])
        expected = done[0].outcome()
        for workload in done[1:]:  # Only now, so that later kills have had their chance to harm earlier work.
            found = workload.outcome()
            if difference := (found - expected) + (expected - found):
                print("Differs in", *difference, sep="\n  ", file=sys.stderr)
            figures.update(workload.judgment_counts(), workloads=1, workloads_that_differ=bool(difference))
        eventually(lambda: not _ask(database, "SELECT 1 FROM jobs_job WHERE finished_at IS NULL"))
        for state, attempts in _ask(database, "SELECT state, attempts FROM jobs_job"):
            figures.update(jobs=1, jobs_interrupted=attempts > 1, jobs_not_done=state != "done")
    return {"kills": len(killer.delays), "longest_delay_seconds": round(max(killer.delays), 1), **figures}


class Killer:
    def __init__(self, server: int, kills: int, seed: int) -> None:
        self._server, self._chance = server, random.Random(seed)
        # Five victims and four phases: every twenty kills hold each pair once.
        victims, phases = self._chance.sample(VICTIMS, len(VICTIMS)), self._chance.sample(PHASES, len(PHASES))
        self.planned = list(islice(zip(cycle(phases), cycle(victims)), kills))
        self.delays: list[float] = []
        self._usual_seconds: dict[str, float] = {}
        self._killed_at: dict[str, list[float]] = defaultdict(list)

    def during(self, phase: str, work: Callable[[], None]) -> None:
        """Do the work and, except the first time, kill the phase's next victim. A kill that comes too late waits."""
        victim = next((victim for planned, victim in self.planned if planned == phase), None)
        if usual := self._usual_seconds.get(phase):
            self._let_settle(victim)
        started = time.monotonic()
        with ThreadPoolExecutor(1) as pool:
            working = pool.submit(work)
            killed = (
                victim and usual and wait([working], self._chance.uniform(0, usual)).not_done and self._kill(victim)
            )
            moment = time.monotonic() - started
            working.result()
        seconds = time.monotonic() - started
        self._usual_seconds[phase] = min(seconds, usual or seconds)
        if killed:
            self.planned.remove((phase, victim))
            self.delays.append(seconds - self._usual_seconds[phase])
            line = f"{len(self.delays)}: killed {victim} {moment:.2f} s into {phase}, which took {seconds:.1f} s"
            print(line, file=sys.stderr)

    def _kill(self, victim: str) -> bool:
        process = find(victim, self._server, self._chance)
        if process:
            os.kill(process, signal.SIGKILL)
            self._killed_at[victim].append(time.monotonic())
        return process is not None

    def _let_settle(self, victim: str | None) -> None:
        """Start each phase with a worker at work, and spare a service that `kbp serve` would take to be broken."""
        eventually(lambda: find(WORKER_CHILD, self._server, random.Random()))
        in_a_row = self._killed_at[victim] if victim and victim != WORKER_CHILD else []
        if len(in_a_row) == MAX_STARTS_IN_A_ROW - 1:
            time.sleep(max(0, in_a_row[-1] + SECONDS_TO_PROVE_SOUND + 5 - time.monotonic()))
            in_a_row.clear()


def _ask(database: str, statement: str) -> list[Any]:
    """PostgreSQL may still be recovering from the last kill."""

    def rows() -> list[list[Any]]:
        try:
            with psycopg.connect(database) as connection:
                return [connection.execute(statement).fetchall()]
        except psycopg.OperationalError:
            return []

    return eventually(rows)[0]
