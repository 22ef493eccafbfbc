"""Fingerprints of what a piece of work depends on. Work is done again only when its fingerprint changes."""

import hashlib
import inspect
from functools import cache
from importlib import import_module
from pathlib import Path

import orjson

import extraction
from extraction.pipelines.registry import plugins


def signature(*inputs: object) -> str:
    data = orjson.dumps([_library(), *inputs], default=_plain, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(data).hexdigest()


@cache
def _library() -> str:
    """The extraction library's code, patterns, models and plugins, so that an upgrade or an edit is noticed."""
    digest = hashlib.sha256()
    for path in sorted(Path(extraction.__file__).parent.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    for plugin in plugins():
        digest.update(f"{plugin.name} {plugin.dist and plugin.dist.version}".encode())
        digest.update(inspect.getsource(import_module(plugin.module)).encode())
    return digest.hexdigest()


def _plain(value: object) -> object:
    return sorted(value) if isinstance(value, frozenset) else str(value)
