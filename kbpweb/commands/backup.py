from pathlib import Path

import click
from django.conf import settings
from django.db import connection

from extraction.errors import InputError
from kbpweb import backups, installation


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Write the whole installation to one new file.

    It holds users, documents, queries, fills, judgments and models, and can be made while people work.
    """
    if file.exists():
        raise InputError(str(file), "exists already, and a backup never overwrites")
    with installation.database():
        if not connection.introspection.table_names():
            raise InputError(str(settings.HOME.path), "holds no installation to back up; is KBP_HOME right?")
        backups.back_up(file)
    click.echo(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")
