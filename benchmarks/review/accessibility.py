"""Run axe-core on each kind of page that links lead to: light, dark and narrow. The last line is JSON.

AXE is axe.min.js, from the npm package axe-core.
"""

import json
from pathlib import Path

import click

from benchmarks.scratch import scratch_installation


@click.command(help=__doc__)
@click.argument("axe", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--screenshots", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder for them.")
def main(axe: Path, screenshots: Path | None) -> None:
    with scratch_installation():
        from benchmarks.review.client import serving
        from benchmarks.review.tour import inspect_pages, prepare

        with serving() as host:
            figures = inspect_pages(prepare(host), axe.read_text(), screenshots)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
