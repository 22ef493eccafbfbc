"""PostgreSQL's advisory locks, which come free the moment that their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection

# The first halves of two-part keys, far from those of `corpus.locks.Lock`.
JOBS = 0x6B620001
SCHEMA = 0x6B620002
COMBINING = 0x6B620003


@contextmanager
def advisory_lock(space: int, *keys: int, wait: bool = False) -> Iterator[bool]:
    """Yield whether every key was got. They are taken in order, so that two who wait cannot deadlock."""
    wanted = sorted({key % 2**31 for key in keys})
    held = [key for key, got in _call(f"pg_{'' if wait else 'try_'}advisory_lock", space, wanted) if got is not False]
    try:
        yield held == wanted
    finally:
        with suppress(Error):  # A lost connection has let go already.
            _call("pg_advisory_unlock", space, held)


def _call(function: str, space: int, keys: list[int]) -> list[tuple[int, object]]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT key, {function}(%s, key) FROM unnest(%s::int[]) key", [space, keys])
        return cursor.fetchall()
