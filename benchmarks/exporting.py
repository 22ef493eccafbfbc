"""Times each export format, and measures its memory at a tenth of the size and at the full size."""

import json
import time
import tracemalloc
from collections import deque
from typing import Any

import click

from benchmarks.scratch import scratch_installation


def confirmed_collection(size: int) -> Any:
    from django.db import connection

    from benchmarks.review.synthetic import make_collection

    collection = make_collection(size)
    collection.fills.update(verdict="correct")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return collection


def peak_megabytes(export: Any) -> float:
    tracemalloc.start()
    deque(export.chunks(), maxlen=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6, 1)


def measure(size: int, formats: tuple[str, ...]) -> dict[str, dict[str, float]]:
    from kbpweb.exports.service import FORMATS, Export

    small, large = confirmed_collection(size // 10), confirmed_collection(size)
    figures = {}
    for name in formats or FORMATS:
        start = time.perf_counter()
        written = sum(map(len, Export(large, name).chunks()))
        figures[name] = {
            "seconds": round(time.perf_counter() - start, 2),
            "file_mb": round(written / 1e6, 1),
            "peak_mb_at_a_tenth": peak_megabytes(Export(small, name)),
            "peak_mb": peak_megabytes(Export(large, name)),
        }
        print(name, figures[name], flush=True)
    return figures


@click.command(help=__doc__)
@click.option("--fills", type=click.IntRange(100), default=100_000, show_default=True)
@click.option("--format", "formats", multiple=True, help="Repeat it for several. The default is all.")
def main(fills: int, formats: tuple[str, ...]) -> None:
    with scratch_installation():
        print(json.dumps({"fills": fills, **measure(fills, formats)}))


if __name__ == "__main__":
    main()
