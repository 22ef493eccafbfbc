"""Adding queries. A list is stored whole or not at all, and adding it again changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from django.db import transaction
from django.utils import timezone

from extraction import records
from extraction.errors import InputError
from extraction.formats.queries import default_query_id
from extraction.slots import Kind
from kbpweb.corpus.bulk import copy_rows
from kbpweb.corpus.documents import Stored
from kbpweb.corpus.locks import Lock, lock
from kbpweb.corpus.models import Collection
from kbpweb.queries.finding import queries_called
from kbpweb.queries.models import Query

_DETAILS = ("external_id", "aliases", "source_id", "source_start", "source_end", "node_id", "ignore")


@dataclass
class Plan:
    """What adding a list would do. None of its rows is saved yet."""

    added: list[Query] = field(default_factory=list)
    updated: list[Query] = field(default_factory=list)
    unchanged: list[Query] = field(default_factory=list)

    def counts(self) -> Stored:
        return Stored(len(self.added), len(self.updated), len(self.unchanged))


@transaction.atomic
def add_queries(collection: Collection, queries: Sequence[records.Query], source: str = "Queries") -> Stored:
    lock(Lock.QUERIES, collection.pk)
    plan = plan_queries(collection, queries, source)
    given, details = (collection.pk, timezone.now()), attrgetter("name", "type", *_DETAILS)
    columns = f"collection_id, created_at, name, type, {', '.join(_DETAILS)}"
    copy_rows(Query, columns, ((*given, *details(query)) for query in plan.added))
    Query.objects.bulk_update(sorted(plan.updated, key=lambda query: query.pk), _DETAILS, batch_size=200)
    return plan.counts()


def plan_queries(collection: Collection, queries: Sequence[records.Query], source: str = "Queries") -> Plan:
    existing = _possible_matches(collection, queries)
    by_id = {row.external_id: row for row in existing}
    by_name = {_made_up_id(row).casefold(): row for row in existing}
    plan = Plan()
    for query in queries:
        made_up = _made_up_id(query)
        external_id = query.id or made_up
        row = by_id.get(external_id)
        # Two of one name are namesakes only if each was given an id.
        named = by_name.get(made_up.casefold())
        if row is None and named and (external_id == made_up or named.external_id == _made_up_id(named)):
            row = by_id[external_id] = named
        if row is None:
            row = Query(collection=collection, external_id=external_id, name=query.name, type=query.type.value)
            by_id[external_id] = by_name[made_up.casefold()] = row
            _take_details(row, query)
            plan.added.append(row)
        elif row.type != query.type or row.name.casefold() != query.name.casefold():
            # Renaming it would hand one entity's fills and judgments to another.
            raise InputError(
                source, f"the id “{external_id}” of {query.name} ({query.type}) belongs to {row.name} ({row.type})"
            )
        else:
            (plan.updated if _take_details(row, query) and row.pk else plan.unchanged).append(row)
    return plan


def _possible_matches(collection: Collection, queries: Sequence[records.Query]) -> list[Query]:
    """Newest first, so that the oldest of several namesakes stands for their name."""
    names = {_made_up_id(query).casefold() for query in queries}
    named = queries_called(collection, lambda name, kind: default_query_id(name, Kind(kind)).casefold() in names)
    with_id = collection.queries.filter(external_id__in={query.id or _made_up_id(query) for query in queries})
    return list((named | with_id).order_by("-pk"))


def _made_up_id(query: Query | records.Query) -> str:
    return default_query_id(query.name, Kind(query.type))


def _take_details(row: Query, query: records.Query) -> bool:
    """Copy the details that the source gives, and say whether any is new. Aliases are only ever added."""
    before = row.record()
    if query.id not in ("", _made_up_id(query)):
        row.external_id = query.id
    row.aliases = list(dict.fromkeys([*row.aliases, *query.aliases]))
    row.node_id = query.node_id or row.node_id
    row.ignore = sorted(query.ignore) or row.ignore
    if query.document_id:
        row.source_id = query.document_id
        row.source_start, row.source_end = query.span or (None, None)
    return row.record() != before
