import os
import signal
import socket
from contextlib import suppress
from typing import IO

import click
from django.conf import settings

from kbpweb import installation, services
from kbpweb.commands._progress import follow
from kbpweb.demo.loading import demo_run
from kbpweb.local.errors import ServiceError
from kbpweb.local.folders import Home
from kbpweb.local.locks import try_lock
from kbpweb.local.supervisor import wait_until_stopped
from kbpweb.passwords import FIRST_ADMIN, create_first_admin


@click.command()
@click.option("--demo", is_flag=True, help="Add a collection of fictional articles, and run the pipelines on it.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other address also needs KBP_URL.")
def command(demo: bool, port: int, host: str) -> None:
    """Start the web application with all that it needs."""
    with suppress(KeyboardInterrupt), _claim(settings.HOME) as claim, _listen(host, port) as listener:
        address = f"http://{host}:{listener.getsockname()[1]}"
        print(address, file=claim, flush=True)
        click.echo(f"Starting with the data in {settings.HOME.path}")
        with installation.running() as supervisor:
            page = _demo_page() if demo else "/"
            supervisor.use(services.web_service(supervisor.home, listener))
            _welcome((settings.PUBLIC_URL.geturl() if settings.PUBLIC_URL else address) + page)
            signal.pause()


def _claim(home: Home) -> IO[str]:
    path = home.folder("run") / "serve"
    claim = try_lock(path)
    if claim is None:
        raise ServiceError(f"kbp serve is already running on {home.path}, at {path.read_text().strip()}")
    claim.truncate(0)
    wait_until_stopped(home, "web")  # That of a killed predecessor may still hold the port.
    return claim


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "not an IPv4 address"
        raise ServiceError(f"Cannot listen on {host}:{port}: {cause}. Choose another with --port.") from error


def _demo_page() -> str:
    run = demo_run()
    if run.is_active:
        click.echo("Running the pipelines on the demo's fictional articles")
        follow(run)
    return run.collection.get_absolute_url()


def _welcome(address: str) -> None:
    if password := create_first_admin():
        sign_in = f"  Username: {FIRST_ADMIN}\n  Password: {password}\n\nIt is shown only this once."
    else:
        sign_in = "\nSign in as before."
    click.echo(f"\n  Open {address}\n{sign_in} If you lose the password, run `kbp password`.\nPress Ctrl-C to stop.")
