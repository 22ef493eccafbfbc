"""Kill -9 each part of a scratch `kbp serve` at random moments of its work. The last line is JSON."""

import json
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.faults.trial import FAULTS, trial


@click.command(help=__doc__)
@click.option("--kills", type=click.IntRange(1), default=50, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
def main(kills: int, seed: int) -> None:
    with tempfile.TemporaryDirectory(prefix="kbp-faults-") as home:
        figures = trial(Path(home), kills, seed)
    print(json.dumps(figures))
    sys.exit(any(figures[fault] for fault in FAULTS))


main()
