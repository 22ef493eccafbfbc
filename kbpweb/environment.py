"""The environment variables that configure an installation. A malformed one stops the start, and is named."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url

from extraction.errors import InputError
from kbpweb.local import packages, postgresql, valkey
from kbpweb.local.folders import Home

MAX_DEFAULT_WORKERS = 8
DEFAULT_READING_SECONDS = 300
MAX_READING_SECONDS = 1_000_000  # As good as none, and no timer overflows.
# Each end gives up on a machine that has been silent for half a minute. By default that takes over two hours, for
# which a worker that lost its power would keep its jobs locked.
_KEEPALIVES = {"keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3}
_CONNECTION = {
    "connect_timeout": 10,
    **_KEEPALIVES,
    "options": " ".join(f"-c tcp_{name}={value}" for name, value in _KEEPALIVES.items()),
}


def database_url(home: Home) -> str:
    return os.environ.get("DATABASE_URL") or postgresql.url(home)


def database(home: Home) -> dict[str, Any]:
    malformed = InputError("DATABASE_URL", "expected postgresql://USER:PASSWORD@HOST:PORT/DATABASE")
    try:
        parsed = dj_database_url.parse(database_url(home), conn_max_age=600, conn_health_checks=True)
    except ValueError:
        raise malformed from None
    if parsed.get("ENGINE") != "django.db.backends.postgresql" or not parsed.get("NAME"):
        raise malformed
    return {**parsed, "OPTIONS": {**_CONNECTION, **(parsed.get("OPTIONS") or {})}}


def broker_url(home: Home) -> str:
    return os.environ.get("CELERY_BROKER_URL") or valkey.url(home)


def spacy_model() -> str:
    """Return the name of an installed model, or the absolute path of a model's folder."""
    chosen = os.environ.get("KBP_SPACY_MODEL") or packages.spacy_model_path()
    folder = Path(chosen).expanduser()
    return str(folder.resolve() if folder.is_dir() else chosen)


def worker_processes() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return _number("KBP_WORKERS", "processes") or min(cores, MAX_DEFAULT_WORKERS)


def reading_seconds() -> int:
    return min(_number("KBP_READING_SECONDS", "seconds") or DEFAULT_READING_SECONDS, MAX_READING_SECONDS)


def _number(variable: str, unit: str) -> int | None:
    if not (chosen := os.environ.get(variable)):
        return None
    if not chosen.isdecimal() or int(chosen) < 1:
        raise InputError(variable, f"expected a number of {unit}, not {chosen!r}")
    return int(chosen)


def public_url() -> SplitResult | None:
    """Return the address at which a proxy offers this installation, if one does."""
    if not (chosen := os.environ.get("KBP_URL")):
        return None
    url = urlsplit(chosen.rstrip("/"))
    if url.scheme not in ("http", "https") or not url.hostname or url.path:
        raise InputError("KBP_URL", f"expected an address with no path, like https://kbp.example.org, not {chosen!r}")
    return url
