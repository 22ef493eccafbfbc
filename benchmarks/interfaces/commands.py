"""Command lines, with input files as large as the collection."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from django.conf import settings

from kbpweb.corpus.models import Collection


def command_lines(collection: Collection, folder: Path) -> Iterator[tuple[str, Path, list[str]]]:
    """The name, data folder and arguments of each. They change nothing in this installation."""

    def file(name: str, lines: Iterable[str]) -> str:
        (folder / name).write_text("".join(f"{line}\n" for line in lines))
        return str(folder / name)

    fills = list(collection.fills.values_list("query__external_id", "slot", "value"))
    key = file("key", (f"{n} {query}:{slot} D1 1 {n} {value}" for n, (query, slot, value) in enumerate(fills, 1)))
    run = file("run", (f"{query} {slot} run D1 {value}" for query, slot, value in fills))
    corpus = file("corpus.jsonl", map(json.dumps, collection.documents.values("id", "text")))
    queries = file("queries.jsonl", map(json.dumps, collection.queries.values("name", "type")))
    here, copy, backup = settings.HOME.path, folder / "copy", str(folder / "backup")
    yield "--help", here, ["--help"]
    yield "systems", here, ["systems"]
    yield "score", here, ["score", "--key", key, "--responses", run]
    yield "evaluate --no-ablation", here, ["evaluate", "--collection", collection.name, "--no-ablation"]
    yield "backup", here, ["backup", backup]
    yield "restore, into a new folder", copy, ["restore", backup]
    yield "import, starting the services", copy, ["import", "Imported", "--corpus", corpus, "--queries", queries]
