"""Picking out the queries that some input is about, without loading the others."""

from collections.abc import Callable

from django.db.models import QuerySet

from kbpweb.corpus.models import Collection
from kbpweb.queries.models import Query


def queries_called(collection: Collection, is_wanted: Callable[[str, str], bool]) -> QuerySet[Query]:
    """Return the queries with a name or alias that passes `is_wanted(name, type)`.

    Python does the comparing, because PostgreSQL folds names differently, and by its locale.
    """
    rows = collection.queries.values_list("pk", "name", "aliases", "type")
    keys = [pk for pk, name, aliases, kind in rows for each in (name, *aliases) if is_wanted(each, kind)]
    return collection.queries.filter(pk__in=keys)
