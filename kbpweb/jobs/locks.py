"""PostgreSQL's advisory locks, which come free the moment that their holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection

# The first halves of two-part keys, far from those of `corpus.locks.Lock`.
JOBS = 0x6B620001
SCHEMA = 0x6B620002


@contextmanager
def advisory_lock(space: int, key: int = 0, *, wait: bool = False) -> Iterator[bool]:
    """Yield whether the lock was got."""
    keys = [space, key % 2**31]
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_{'' if wait else 'try_'}advisory_lock(%s, %s)", keys)
        held = cursor.fetchone()[0] is not False
    try:
        yield held
    finally:
        if held:
            with suppress(Error), connection.cursor() as cursor:  # A lost connection has let go already.
                cursor.execute("SELECT pg_advisory_unlock(%s, %s)", keys)
