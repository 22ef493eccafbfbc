"""The memory that reading one 5 MB document takes: `python -m benchmarks.long_document PATH...`.

The documents at the paths are joined, as often as it takes, with a sentence about one person after each. So every
piece has to be read, which is the costliest case. The last line is JSON.
"""

import argparse
import json
from itertools import cycle
from pathlib import Path

from benchmarks.scratch import scratch_installation
from extraction.formats.documents import read_documents_at
from extraction.records import Document, Query
from extraction.slots import Kind


def joined(paths: list[Path], length: int) -> str:
    texts = cycle([document.text for path in paths for document in read_documents_at(path)])
    parts: list[str] = []
    total = 0
    while total < length:
        parts.append(f"{next(texts)}\n\nAda Quill joined Halden Mills in {1900 + len(parts) % 100}.\n\n")
        total += len(parts[-1])
    return "".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--characters", type=int, default=5_000_000)
    options = parser.parse_args()
    text = joined(options.paths, options.characters)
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
