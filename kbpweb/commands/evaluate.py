import json
from pathlib import Path
from typing import Any

import click
from django.db import transaction
from django.utils import timezone

from extraction.errors import InputError
from extraction.evaluation.keys import read_any_key
from extraction.evaluation.tables import summary, tables
from extraction.formats.files import open_path
from extraction.systems import SYSTEMS
from kbpweb.commands._inputs import PATH, Inputs, input_options, named_collection
from kbpweb.commands._progress import follow, say
from kbpweb.corpus.collections import create_collection
from kbpweb.corpus.models import Collection
from kbpweb.installation import running
from kbpweb.learning.evaluating import evaluate_collection
from kbpweb.runs.starting import start_run


@click.command()
@input_options
@click.option("--collection", "name", help="Evaluate the responses that this collection holds, instead of files.")
@click.option("--key", "key_path", type=PATH, help="A TAC key or a .jsonl key. By default, the collection's verdicts.")
@click.option("--system", type=click.Choice(list(SYSTEMS)), help="Which pipelines read the corpus.")
@click.option("--ablation/--no-ablation", default=True, help="Try each feature alone and left out (the slow part).")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one line of JSON.")
def command(
    name: str | None, key_path: Path | None, system: str | None, ablation: bool, as_json: bool, **files: Any
) -> None:
    """Cross-validate the confidence model and the voting, as Li and Grishman did."""
    if name and (system or any(files.values())):
        raise click.UsageError("A --collection is evaluated as it stands. To change it first, use `kbp fill`.")
    if not name and not (files["corpus"] and files["queries"] and key_path):
        raise click.UsageError("Give --corpus, --queries and --key, or a --collection.")
    key = None
    if key_path:
        with open_path(key_path) as file:
            key = read_any_key(str(key_path), file)
    inputs = Inputs(**files)
    with running(worker=not name):
        if name and not Collection.objects.filter(name=name.strip()).exists():
            raise InputError(name, "there is no collection of this name")
        collection = named_collection(name) if name else _filled_collection(inputs, system)
        say("Cross-validating…")
        report = evaluate_collection(collection, key, ablation)
    if as_json:
        click.echo(json.dumps({"collection": collection.name} | report))
    else:
        click.echo("\n\n".join([f"{collection}. {summary(report)}", *map(str, tables(report).values())]))


def _filled_collection(inputs: Inputs, system: str | None) -> Collection:
    with transaction.atomic():
        collection = create_collection(f"kbp evaluate, {timezone.now():%Y-%m-%d %H:%M:%S}")
        report = inputs.store(collection)
        run = start_run(collection, system=system)
    say(*report)
    follow(run)
    collection.refresh_from_db()
    return collection
