from typing import Any

import click
from django.db import transaction

from kbpweb.commands._inputs import Inputs, input_options, named_collection
from kbpweb.installation import running


@click.command()
@click.argument("collection")
@input_options
def command(collection: str, **files: Any) -> None:
    """Add files to the collection of this name, which is made if there is none."""
    if not any(files.values()):
        raise click.UsageError("Give at least one of --corpus, --queries, --kb and --responses.")
    inputs = Inputs(**files)
    with running(worker=False):
        with transaction.atomic():
            report = inputs.store(named_collection(collection))
        click.echo("\n".join(report), err=True)
