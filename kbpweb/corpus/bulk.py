"""PostgreSQL's quick ways to write many rows, which the ORM lacks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import orjson
from django.db import connection
from django.db.models import Model

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def batched_by_size(items: Iterable[tuple[T, int]], limit: int) -> Iterator[list[T]]:
    """Batch (item, size) pairs, ending each batch once its sizes reach the limit."""
    batch, total = [], 0
    for item, size in items:
        batch.append(item)
        total += size
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def reserve_ids(model: type[Model], count: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT nextval(sequence) FROM pg_get_serial_sequence(%s, 'id') sequence, generate_series(1, %s)",
            [model._meta.db_table, count],
        )
        return [row[0] for row in cursor.fetchall()]


def copy_rows(model: type[Model], columns: str, rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows. Pass a generator: the server then stores one row while Python makes the next."""
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {model._meta.db_table} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)


def update_rows(model: type[Model], columns: dict[str, str], rows: Sequence[Sequence[Any]]) -> None:
    """Set `columns`, a map from name to SQL type, in rows given as (id, value, ...)."""
    if not rows:
        return
    # JSON, because orjson writes it many times faster than psycopg adapts arrays.
    assignments = ", ".join(
        f"{name} = ARRAY(SELECT jsonb_array_elements_text(new->{position}))"
        if kind == "text[]"
        else f"{name} = (new->>{position})::{kind}"
        for position, (name, kind) in enumerate(columns.items(), 1)
    )
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {model._meta.db_table} SET {assignments}"
            " FROM jsonb_array_elements(%s::jsonb) new WHERE id = (new->>0)::bigint",
            [orjson.dumps(rows).decode()],
        )
