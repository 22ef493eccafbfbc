"""Time the judging screen against `kbp serve` and Chromium. The last line is JSON."""

import json

import click

from benchmarks.scratch import scratch_installation


@click.command(help=__doc__)
@click.option("--fills", type=click.IntRange(10_000), default=100_000, show_default=True)
def main(fills: int) -> None:
    with scratch_installation():
        from benchmarks.review.speed import measure

        figures = measure(fills)
    print(json.dumps(figures))


main()
