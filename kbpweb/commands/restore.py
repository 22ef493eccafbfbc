from pathlib import Path

import click
from django.conf import settings
from django.db import connection

from extraction.errors import InputError
from kbpweb import backups, installation
from kbpweb.corpus.models import Collection
from kbpweb.local.supervisor import is_running


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Replace the collections that are here. They are backed up first.")
def command(file: Path, replace: bool) -> None:
    """Make this installation a copy of a backup."""
    file.open("rb").close()
    here = str(settings.HOME.path)
    with installation.database():
        backups.check(file)
        if is_running(settings.HOME, "worker") or is_running(settings.HOME, "web") or _has_other_clients():
            raise InputError(here, "is in use; stop `kbp serve` and the workers first")
        if tables := connection.introspection.table_names():
            # The tables may be an older version's, so no column is named.
            if not replace and (Collection._meta.db_table not in tables or Collection.with_deleted.exists()):
                raise InputError(here, "is not empty; add --replace, or set KBP_HOME to a new folder")
            click.echo(f"What was here is kept in {backups.back_up_before('restore')}")
        backups.restore(file)
        installation.migrate()
        click.echo(f"Restored {Collection.objects.count()} collection(s) from {file}.")


def _has_other_clients() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user"
            " AND backend_type = 'client backend' AND application_name <> 'pg_dump'"
        )
        return cursor.fetchone()[0] > 1
