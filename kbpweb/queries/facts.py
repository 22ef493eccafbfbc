"""The reference KB: facts that the user already has."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from extraction.formats.limits import MAX_NAME_LENGTH
from extraction.names import organisation_core, person_name
from extraction.records import Fact
from extraction.slots import Kind
from extraction.values.keys import value_key
from kbpweb.corpus.bulk import batched
from kbpweb.corpus.documents import Stored
from kbpweb.corpus.locks import Lock, lock
from kbpweb.corpus.models import Collection
from kbpweb.queries.finding import queries_called
from kbpweb.queries.models import Query, ReferenceFact


@transaction.atomic
def store_facts(collection: Collection, facts: Iterable[Fact]) -> Stored:
    """Store all the facts that are new, or none if reading them raises."""
    lock(Lock.QUERIES, collection.pk)
    stored = Stored()
    for batch in batched(facts, 2_000):
        rows = {row.digest: row for row in (_row(collection, fact) for fact in batch)}
        known = set(collection.reference_facts.filter(digest__in=rows).values_list("digest", flat=True))
        added = ReferenceFact.objects.bulk_create(row for row in rows.values() if row.digest not in known)
        stored.added += len(added)
        stored.unchanged += len(batch) - len(added)
    return stored


def subjects_of_latest(collection: Collection, count: int) -> QuerySet[Query]:
    """Return at least the queries that the facts stored last are about."""
    if count >= collection.queries.count():  # Picking them out would cost more than it saves.
        return collection.queries.all()
    latest = collection.reference_facts.order_by("-pk").values_list("name_key", "node_id")[:count]
    names, nodes = {name for name, _ in latest}, {node for _, node in latest if node}
    named = queries_called(collection, lambda name, kind: name_key(name, kind) in names)
    return named | collection.queries.filter(node_id__in=nodes)


def known_values(queries: Sequence[Query]) -> dict[int, set[tuple[str, str]]]:
    """Return the (slot, value key) pairs that the KB holds for each query of one collection.

    A query that has a node id takes that node's facts and no namesake's. Otherwise names decide.
    """
    if not queries:
        return {}
    names = {query.pk: {name_key(name, query.type) for name in (query.name, *query.aliases)} for query in queries}
    facts = ReferenceFact.objects.filter(
        Q(name_key__in=set().union(*names.values())) | Q(node_id__in={q.node_id for q in queries if q.node_id}),
        collection=queries[0].collection_id,
    )
    by_name, by_node = defaultdict(list), defaultdict(list)
    for fact in facts:
        by_name[fact.name_key].append(fact)
        by_node[fact.node_id].append(fact)
    known = {}
    for query in queries:
        named = [fact for name in names[query.pk] for fact in by_name[name] if fact.type == query.type]
        if query.node_id:
            named = by_node[query.node_id] + [fact for fact in named if not fact.node_id]
        known[query.pk] = {(fact.slot, value_key(fact.slot, fact.value)) for fact in named}
    return known


def _row(collection: Collection, fact: Fact) -> ReferenceFact:
    return ReferenceFact(
        collection=collection,
        name=fact.name,
        name_key=name_key(fact.name, fact.type),
        type=fact.type,
        node_id=fact.node_id,
        slot=fact.slot,
        value=fact.value,
        digest=hashlib.sha256("\n".join([fact.name, fact.node_id, fact.slot, fact.value]).encode()).hexdigest(),
    )


def name_key(name: str, kind: str) -> str:
    person = person_name(name) if kind == Kind.PER else None
    parts = (*person.parts, person.generation) if person else organisation_core(name)
    return " ".join(parts).strip()[:MAX_NAME_LENGTH]
