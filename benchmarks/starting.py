"""Times `kbp serve` from its launch until it answers, and from kill -9 until its last process has gone."""

import json
import statistics
import tempfile
import time
from pathlib import Path

import click

from tests.processes import Installation, eventually, processes_of

WARM_STARTS = 3


def start_and_kill(kbp: Installation) -> tuple[float, float]:
    launched = time.perf_counter()
    server = kbp.start("serve", "--demo", "--port", "0")
    ready = time.perf_counter()
    server.kill()
    eventually(lambda: not processes_of(kbp.home))
    return ready - launched, time.perf_counter() - ready


@click.command(help=__doc__)
def main() -> None:
    with tempfile.TemporaryDirectory() as home, Installation(Path(home)) as kbp:
        first, _ = start_and_kill(kbp)
        starts, stops = zip(*(start_and_kill(kbp) for _ in range(WARM_STARTS)), strict=True)
    seconds = {"first_start_with_demo": first, "warm_start": statistics.median(starts), "stop": max(stops)}
    print(json.dumps({f"{name}_seconds": round(value, 1) for name, value in seconds.items()}))


if __name__ == "__main__":
    main()
