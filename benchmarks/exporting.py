"""Times each export format, and measures its memory at a tenth of the size and at the full size.

python -m benchmarks.exporting [--fills 100000]
"""

import argparse
import json
import time
import tracemalloc
from collections import deque
from typing import Any

from benchmarks.scratch import scratch_installation

FILLS_A_QUERY = 20
FILLER = "The council met again on the following day and heard several more witnesses. " * 30


def populate(size: int) -> Any:
    """Make a collection in which every fill is confirmed and has one sentence of evidence."""
    from django.db import connection

    from extraction.records import Document
    from kbpweb.corpus.bulk import batched
    from kbpweb.corpus.documents import store_documents
    from kbpweb.corpus.models import Collection
    from kbpweb.queries.models import Query
    from kbpweb.runs.models import Fill, Response

    collection = Collection.objects.create(name=f"{size} fills")
    names = [f"Ada Quill{number:06}" for number in range(size // FILLS_A_QUERY)]
    queries = Query.objects.bulk_create(
        Query(collection=collection, external_id=name, name=name, type="PER") for name in names
    )
    store_documents(
        collection, (Document(name, f"{name} {FILLER}", f"On {name}", url="https://example.com/a") for name in names)
    )
    documents = dict(collection.documents.values_list("external_id", "pk"))
    spans = {
        "entity_start": 0,
        "entity_end": 15,
        "value_start": 20,
        "value_end": 27,
        "evidence_start": 0,
        "evidence_end": 170,
    }
    for batch in batched(queries, 250):
        state = {"collection": collection, "slot": "per:children", "status": "chosen", "verdict": "correct"}
        fills = Fill.objects.bulk_create(
            Fill(query=query, key=str(n), value=f"Bo Lund{n}", confidence=1 / (n + 2), **state)
            for query in batch
            for n in range(FILLS_A_QUERY)
        )
        Response.objects.bulk_create(
            Response(
                fill=fill,
                document_id=documents[fill.query.name],
                value=fill.value,
                evidence=f"{fill.query.name} {FILLER}"[:170],
                pipeline="token-patterns",
                **spans,
            )
            for fill in fills
        )
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE runs_fill SET best_response_id = r.id FROM runs_response r WHERE r.fill_id = runs_fill.id"
        )
        cursor.execute("VACUUM ANALYZE")
    return collection


def peak_megabytes(export: Any) -> float:
    tracemalloc.start()
    deque(export.chunks(), maxlen=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return round(peak / 1e6, 1)


def measure(size: int, formats: list[str]) -> dict[str, dict[str, float]]:
    from kbpweb.exports.service import FORMATS, Export

    small, large = populate(size // 10), populate(size)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fills", type=int, default=100_000)
    parser.add_argument("--format", action="append", default=[], help="Repeat it for several. The default is all.")
    arguments = parser.parse_args()
    with scratch_installation():
        print(json.dumps({"fills": arguments.fills, **measure(arguments.fills, arguments.format)}))


if __name__ == "__main__":
    main()
