import os
import signal
from contextlib import suppress

import click
from django.conf import settings

from extraction.errors import InputError
from kbpweb import installation


@click.command()
def command() -> None:
    """Run background jobs, without the web server.

    On another machine, set DATABASE_URL and CELERY_BROKER_URL to those of `kbp serve`.
    """
    if os.environ.get("DATABASE_URL") and not os.environ.get("CELERY_BROKER_URL"):
        raise InputError("CELERY_BROKER_URL", "is not set; a worker must share its server's broker")
    with suppress(KeyboardInterrupt), installation.running():
        log = settings.HOME.folder("logs") / "worker.log"
        click.echo(f"Working. The log is {log}. Press Ctrl-C to stop.")
        signal.pause()
