"""Have many reviewers judge at once against `kbp serve`, with automatic retraining on. The last line is JSON."""

import json

import click

from benchmarks.scratch import scratch_installation


@click.command(help=__doc__)
@click.option("--reviewers", type=click.IntRange(1), default=20, show_default=True)
@click.option("--judgments", type=click.IntRange(1), default=10_000, show_default=True)
def main(reviewers: int, judgments: int) -> None:
    with scratch_installation():
        from benchmarks.review.client import serving
        from benchmarks.review.crowd import judge_together
        from benchmarks.review.synthetic import make_collection

        collection = make_collection(2 * judgments + 100 * reviewers)
        with serving() as host:
            figures = judge_together(host, collection, reviewers, judgments)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
