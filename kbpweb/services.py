"""The services of an installation: the local ones unless the environment names the user's own."""

import os
import signal
import socket
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path

from extraction.errors import InputError
from kbpweb import environment
from kbpweb.local import packages, postgresql, valkey
from kbpweb.local.folders import Home, cache_folder
from kbpweb.local.supervisor import Service, Supervisor

# There is a process for each core, so more threads would only get in each other's way.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


def use_database(supervisor: Supervisor) -> None:
    if not os.environ.get("DATABASE_URL"):
        supervisor.use(postgresql.service(supervisor.home))


def use_broker(supervisor: Supervisor) -> None:
    if not os.environ.get("CELERY_BROKER_URL"):
        supervisor.use(valkey.service(supervisor.home))


def worker_service(**variables: str) -> Service:
    command = [sys.executable, "-P", "-m", "celery", "--app", "kbpweb.celery", "worker", "--loglevel", "INFO"]
    command += ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    variables |= {"KBP_SPACY_MODEL": installed_spacy_model(), "KBP_CACHE": str(cache_folder())}
    return Service("worker", command, signal.SIGTERM, environment=variables | ONE_THREAD)


def web_service(home: Home, listener: socket.socket) -> Service:
    command = [sys.executable, "-P", "-m", "gunicorn", "kbpweb.wsgi", "--bind", f"fd://{listener.fileno()}"]
    command += ["--preload", "--workers", "2", "--threads", "4", "--graceful-timeout", "2", "--no-control-socket"]
    return Service(
        "web",
        command,
        signal.SIGTERM,
        is_ready=lambda: _answers(*listener.getsockname()),
        environment={"KBP_STATIC_ROOT": str(home.folder("run") / "static"), **ONE_THREAD},
        options={"pass_fds": [listener.fileno()]},
    )


def _answers(host: str, port: int) -> bool:
    with suppress(OSError), closing(HTTPConnection(host, port, timeout=1)) as connection:
        connection.request("GET", "/health", headers={"Host": "localhost", "Connection": "close"})
        connection.getresponse().read()
        return True
    return False


def installed_spacy_model() -> str:
    """Return the model that the environment names, or else the default one."""
    if not os.environ.get("KBP_SPACY_MODEL"):
        return packages.installed_spacy_model()
    model = environment.spacy_model()
    if not (Path(model, "config.cfg").is_file() or (model.isidentifier() and find_spec(model))):
        raise InputError("KBP_SPACY_MODEL", f"{model} is neither an installed spaCy model nor the folder of one")
    return model
