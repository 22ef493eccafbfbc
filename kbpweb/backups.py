"""Backups. Everything that an installation knows is in PostgreSQL, so a backup is one pg_dump archive."""

import os
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from psycopg.conninfo import make_conninfo

from extraction.errors import InputError
from kbpweb.local.errors import ServiceError
from kbpweb.local.packages import POSTGRESQL


def back_up(path: Path) -> None:
    """Write a consistent snapshot, while work goes on. The file appears whole or not at all, and is private."""
    try:
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.") as draft:
            arguments = ["--format=custom", "--exclude-table-data=django_session", f"--file={draft.name}"]
            # The default, gzip at level 6, takes most of a backup's time.
            arguments.append(f"--compress={'zstd:1' if _server_version() >= 16 else 1}")
            if error := _run("pg_dump", [*arguments, "--dbname", _database()], stdout=None):
                raise ServiceError(f"{path}: the backup failed: {error}")
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    except OSError as error:
        raise InputError(str(path), f"cannot be written: {error.strerror}") from error


def back_up_before(event: str) -> Path:
    path = settings.HOME.folder("backups") / f"{timezone.now():%Y%m%d-%H%M%S-%f}-before-{event}.dump"
    back_up(path)
    return path


def check(path: Path) -> None:
    """Raise InputError unless this version can restore the file."""
    with tempfile.TemporaryFile("w+") as listing:
        error = _run("pg_restore", ["--data-only", "--table=django_migrations", "--file=-"], path, stdout=listing)
        listing.seek(0)
        applied = {(row[1], row[2]) for line in listing if len(row := line.split("\t")) == 4}
    if error:
        raise InputError(str(path), f"is damaged, or is not a backup: {error}")
    if not any(app == "corpus" for app, _ in applied):
        raise InputError(str(path), "is a backup of something other than kbpweb")
    if not applied <= MigrationLoader(None).disk_migrations.keys():
        raise InputError(str(path), "was made by a newer version of kbpweb; upgrade first")


def restore(path: Path) -> None:
    """Replace the database's contents in one transaction, which commits only if the whole file could be read."""
    with tempfile.TemporaryFile("w+") as messages:
        arguments = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--dbname", _database()]
        with _start("psql", arguments, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=messages) as psql:
            opening = "SET client_min_messages = error; BEGIN; DROP SCHEMA public CASCADE; CREATE SCHEMA public;"
            print(opening, file=psql.stdin, flush=True)
            error = _run("pg_restore", ["--no-owner", "--no-privileges", "--file=-"], path, stdout=psql.stdin)
            psql.communicate(None if error else "ANALYZE; COMMIT;\n")
        if error or psql.returncode:
            messages.seek(0)
            cause = error if error and error.startswith("pg_restore") else messages.readline().strip()
            raise InputError(str(path), f"could not be restored, and nothing was changed: {cause}")


def _run(program: str, arguments: list[str], source: Path | None = None, *, stdout: IO[Any] | None) -> str | None:
    """Return the first line of the program's complaint if it fails."""
    with (source or Path(os.devnull)).open("rb") as stdin:
        process = _start(program, arguments, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE)
    complaint = process.communicate()[1].strip().partition("\n")[0]
    return (complaint or f"status {process.returncode}") if process.returncode else None


def _start(program: str, arguments: list[str], **streams: Any) -> subprocess.Popen[str]:
    # The tools of one major version write SQL that an older server refuses, and cannot read a newer server.
    tools = replace(POSTGRESQL, version=str(_server_version()))
    tools.install()
    password = connection.settings_dict["PASSWORD"]
    variables = os.environ | ({"PGPASSWORD": password} if password else {})
    return subprocess.Popen([tools.program(program), *arguments], env=variables, text=True, **streams)


def _server_version() -> int:
    return connection.pg_version // 10_000  # type: ignore[attr-defined]


def _database() -> str:
    """Where the database is, without the password, because other users can read command lines."""
    found = connection.settings_dict
    where = {"dbname": found["NAME"], "user": found["USER"], "host": found["HOST"], "port": found["PORT"]}
    return make_conninfo(**{name: value for name, value in (where | found["OPTIONS"]).items() if value})
