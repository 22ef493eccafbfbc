"""The services of an installation: the local ones unless the environment names the user's own."""

import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

from extraction.errors import InputError
from kbpweb import environment
from kbpweb.local import packages, postgresql, valkey
from kbpweb.local.folders import cache_folder
from kbpweb.local.supervisor import Service, Supervisor


def use_database(supervisor: Supervisor) -> None:
    if not os.environ.get("DATABASE_URL"):
        supervisor.use(postgresql.service(supervisor.home))


def use_broker(supervisor: Supervisor) -> None:
    if not os.environ.get("CELERY_BROKER_URL"):
        supervisor.use(valkey.service(supervisor.home))


def worker_service(**variables: str) -> Service:
    command = [sys.executable, "-P", "-m", "celery", "--app", "kbpweb.celery", "worker", "--loglevel", "INFO"]
    command += ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    variables |= {"KBP_SPACY_MODEL": _installed_spacy_model(), "KBP_CACHE": str(cache_folder())}
    # There is a process for each core, so more threads would only get in each other's way.
    variables |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    return Service("worker", command, signal.SIGQUIT, environment=variables)


def _installed_spacy_model() -> str:
    if not os.environ.get("KBP_SPACY_MODEL"):
        packages.SPACY_MODEL.install()
    model = environment.spacy_model()
    if not (Path(model, "config.cfg").is_file() or (model.isidentifier() and find_spec(model))):
        raise InputError("KBP_SPACY_MODEL", f"{model} is neither an installed spaCy model nor the folder of one")
    return model
