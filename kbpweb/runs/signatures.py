"""Fingerprints of what a piece of work depends on. Work is done again only when its fingerprint changes."""

import hashlib
from functools import cache
from pathlib import Path

import orjson

import extraction


def signature(*inputs: object) -> str:
    data = orjson.dumps([_library(), *inputs], default=_plain, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(data).hexdigest()


@cache
def _library() -> str:
    """The extraction library's code, patterns and models, so that an upgrade or an edited pattern is noticed."""
    digest = hashlib.sha256()
    for path in sorted(Path(extraction.__file__).parent.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _plain(value: object) -> object:
    return sorted(value) if isinstance(value, frozenset) else str(value)
