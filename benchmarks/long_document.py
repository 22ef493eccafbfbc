"""The memory that reading one 5 MB document takes: `python -m benchmarks.long_document PATH...`.

The documents at the paths are joined, as often as it takes, with a sentence about one person after each. So every
piece has to be read, which is the costliest case. The last line is JSON.
"""

import json
from itertools import cycle
from pathlib import Path

import click

from benchmarks.scratch import scratch_installation
from extraction.formats.documents import read_documents_at
from extraction.records import Document, Query
from extraction.slots import Kind


def joined(paths: tuple[Path, ...], length: int) -> str:
    texts = cycle([document.text for path in paths for document in read_documents_at(path)])
    parts: list[str] = []
    total = 0
    while total < length:
        parts.append(f"{next(texts)}\n\nAda Quill joined Halden Mills in {1900 + len(parts) % 100}.\n\n")
        total += len(parts[-1])
    return "".join(parts)


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--characters", type=click.IntRange(1), default=5_000_000, show_default=True)
def main(paths: tuple[Path, ...], characters: int) -> None:
    text = joined(paths, characters)
    with scratch_installation(worker=True):
        from benchmarks.filling import warm_up, watched_run
        from kbpweb.corpus.collections import create_collection
        from kbpweb.corpus.documents import store_documents
        from kbpweb.queries.adding import add_queries

        warm_up()
        collection = create_collection("One long document")
        store_documents(collection, [Document("long", text)])
        add_queries(collection, [Query("", "Ada Quill", Kind.PER)])
        watched = watched_run(collection)
    print(json.dumps({"characters": len(text), "run_s": round(watched.seconds), "worker_mb": watched.worker_megabytes}))


if __name__ == "__main__":
    main()
