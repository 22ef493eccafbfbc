"""Bringing an installation up for the length of a command."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from kbpweb import backups, services
from kbpweb.jobs.broker import broker_error
from kbpweb.jobs.locks import SCHEMA, advisory_lock
from kbpweb.local.errors import ServiceError
from kbpweb.local.supervisor import Supervisor


@contextmanager
def running(*, worker: bool = True) -> Iterator[Supervisor]:
    """Join the services of the data folder, starting those that are not up, with the schema up to date."""
    with database() as supervisor:
        migrate()
        services.use_broker(supervisor)
        if error := broker_error():
            raise ServiceError(f"Cannot reach the broker (CELERY_BROKER_URL): {error}")
        if worker:
            supervisor.use(services.worker_service())
        yield supervisor


@contextmanager
def database() -> Iterator[Supervisor]:
    with Supervisor(settings.HOME) as supervisor:
        services.use_database(supervisor)
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise ServiceError(f"Cannot reach the database (DATABASE_URL): {str(error).splitlines()[0]}") from error
        try:
            yield supervisor
        finally:
            connection.close()


def migrate() -> None:
    """Bring the schema up to date, backing up first."""
    with advisory_lock(SCHEMA, 0, wait=True):
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations.keys()
        if not applied <= executor.loader.disk_migrations.keys():
            raise ServiceError("The database was last used by a newer version of kbpweb. Upgrade, or restore a backup.")
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if applied:
            print(f"Upgrading the database. Its backup is {backups.back_up_before('upgrade')}", file=sys.stderr)
        call_command("migrate", interactive=False, verbosity=0)
