"""What `kbp fill` and `kbp import` share: their input options, and storing those inputs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
from django.db import transaction

from extraction.errors import InputError
from extraction.formats.claims import read_claims
from extraction.formats.facts import read_facts
from extraction.formats.files import File, open_path
from extraction.formats.queries import read_queries
from kbpweb.corpus.collections import create_collection
from kbpweb.corpus.importing import import_paths
from kbpweb.corpus.models import Collection
from kbpweb.queries.adding import add_queries
from kbpweb.runs.external import check_pipeline_name, import_responses
from kbpweb.runs.fills import import_facts

T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
_OPTIONS = (
    click.option("--corpus", type=PATH, multiple=True, help="Documents: a file, archive or folder. Repeatable."),
    click.option("--queries", type=PATH, help="TAC query XML, a table with name and type, or a list of names."),
    click.option("--kb", type=PATH, multiple=True, help="Reference facts: TAC KB XML or a table. Repeatable."),
    click.option(
        "--responses",
        type=(str, PATH),
        multiple=True,
        metavar="NAME PATH",
        help="Another extractor's responses, as the pipeline NAME. Repeatable.",
    ),
)


def input_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


class Inputs:
    """The files of a command. Tables are read at once, so that most mistakes show before any service starts."""

    def __init__(
        self, corpus: Sequence[Path], queries: Path | None, kb: Sequence[Path], responses: Sequence[tuple[str, Path]]
    ) -> None:
        for path in corpus:
            if not path.is_dir():
                _read(path, lambda name, file: None)
        for pipeline, _ in responses:
            check_pipeline_name(pipeline)
        self._corpus = corpus
        self._queries = [(queries, _read(queries, read_queries))] if queries else []
        self._facts = [fact for path in kb for fact in _read(path, read_facts)]
        self._claims = [(pipeline, path, _read(path, read_claims)) for pipeline, path in responses]

    def store(self, collection: Collection) -> list[str]:
        """Store everything or nothing, and return the lines of a report."""
        report: list[str] = []
        with transaction.atomic():
            if self._corpus:
                stored = import_paths(collection, self._corpus, lambda error: report.append(f"Not read: {error}"))
                report.append(f"Documents: {stored}")
            for path, queries in self._queries:
                report.append(f"Queries: {add_queries(collection, queries, str(path))}")
            for pipeline, path, claims in self._claims:
                imported = import_responses(collection, pipeline, claims, str(path))
                report += [*imported.notes(), f"Responses of {pipeline}: {imported.stored}"]
            if self._facts:
                report.append(f"Reference facts: {import_facts(collection, self._facts)}")
        return report


def _read(path: Path, reader: Callable[[str, File], T]) -> T:
    with open_path(path) as file:
        return reader(str(path), file)


def named_collection(name: str) -> Collection:
    """Return the one collection of this name, making it if there is none."""
    name = name.strip()
    if not 0 < len(name) <= (Collection._meta.get_field("name").max_length or 0):
        raise InputError("The collection", "its name must have 1 to 200 characters")
    found = list(Collection.objects.filter(name=name)[:2])
    if len(found) > 1:
        raise InputError(name, "several collections have this name; rename one in its settings")
    return found[0] if found else create_collection(name)
