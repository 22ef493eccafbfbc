from enum import IntEnum

from django.db import connection


class Lock(IntEnum):
    """Work that one transaction at a time may do in a collection."""

    DOCUMENTS = 1
    QUERIES = 2
    RUNS = 3
    MEMBERS = 4
    MODELS = 5
    DRAWS = 6


def lock(work: Lock, collection_id: int) -> None:
    """Wait for the lock and hold it until the transaction ends."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s::int, %s::int)", [work.value, collection_id])
