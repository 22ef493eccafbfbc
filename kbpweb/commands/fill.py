from pathlib import Path
from typing import Any

import click
from django.db import transaction
from django.utils import timezone

from extraction.errors import InputError
from extraction.systems import SYSTEMS
from kbpweb.commands._inputs import PATH, Inputs, input_options, named_collection
from kbpweb.commands._progress import follow, say
from kbpweb.corpus.collections import create_collection
from kbpweb.exports.service import FORMATS, Export
from kbpweb.installation import running
from kbpweb.runs.models import Run
from kbpweb.runs.starting import start_run, wait_for


@click.command()
@input_options
@click.option("--out", type=PATH, required=True, help="The file to write.")
@click.option("--system", type=click.Choice(list(SYSTEMS)), help="Which pipelines read, and how they vote.")
@click.option("--learn", is_flag=True, help="First learn patterns from the reference facts and confirmed fills.")
@click.option("--format", type=click.Choice(list(FORMATS)), help="By default, what the file's ending says, or tac2013.")
@click.option("--collection", "name", help="Work in this collection, with all it holds, rather than in a new one.")
def command(out: Path, system: str | None, learn: bool, format: str | None, name: str | None, **files: Any) -> None:
    """Fill the slots of queries from documents, and write the fills to a file."""
    if not name and not (files["corpus"] and files["queries"]):
        raise click.UsageError("Give --corpus and --queries, or a --collection that has them.")
    _check_writable(out, [files["queries"], *files["corpus"], *files["kb"], *(path for _, path in files["responses"])])
    inputs = Inputs(**files)
    with running():
        # A run that outlived its command goes on as soon as a worker is up.
        for earlier in Run.objects.filter(collection__name=name, state__in=Run.ACTIVE):
            say(f"Waiting for {earlier} of {name}")
            wait_for(earlier)
        with transaction.atomic():
            made_up = f"kbp fill, {timezone.now():%Y-%m-%d %H:%M:%S}"
            collection = named_collection(name) if name else create_collection(made_up)
            report = inputs.store(collection)
            run = start_run(collection, system=system, learns=learn)
        say(*report)
        follow(run)
        export = Export(collection, format or _format_of(out))
        export.save(out)
        say(f"Fills in {out}: {export.fills().count():,}. To review them, open “{collection}” in `kbp serve`.")


def _format_of(out: Path) -> str:
    return next((name for name, format in FORMATS.items() if format.file_ending == out.suffix.lower()), "tac2013")


def _check_writable(out: Path, inputs: list[Path | None]) -> None:
    """Catch before a long run what would otherwise fail, or do harm, after it."""
    if out.is_dir():
        raise InputError(str(out), "is a folder; name a file to write")
    if not out.parent.is_dir():
        raise InputError(str(out), "cannot be written: its folder does not exist")
    if out.is_file() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise InputError(str(out), "is also an input; name another file to write")
