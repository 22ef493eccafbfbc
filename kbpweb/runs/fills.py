"""A fill's identity: the same query, slot and normalised value is the same row for ever."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from extraction.records import Fact
from extraction.values.keys import KEY_VERSION, value_key
from kbpweb.corpus.bulk import batched, copy_rows, reserve_ids, update_rows
from kbpweb.corpus.documents import Stored
from kbpweb.corpus.models import Collection
from kbpweb.queries.facts import known_values, store_facts, subjects_of_latest
from kbpweb.queries.models import Query
from kbpweb.runs.models import Fill, Run, Verdict
from kbpweb.runs.scoring import QUERIES_AT_ONCE, lock_queries


@transaction.atomic
def fill_for(query: Query, slot: str, value: str, by_hand: bool = True) -> Fill:
    """Return the fill that this value belongs to, making it if there is none."""
    lock_queries([query.pk])
    (key,) = fill_ids(query.collection, [(query.pk, slot, value)], by_hand=by_hand)
    mark_redundant([query], slot)
    return Fill.objects.get(pk=key)


def fill_ids(
    collection: Collection, values: Sequence[tuple[int, str, str]], run: Run | None = None, by_hand: bool = False
) -> list[int]:
    """Return the fill of each (query, slot, value), making those that are new. Lock the queries first."""
    query_ids = {query_id for query_id, _, _ in values}
    _renew_keys(query_ids)
    rows = Fill.objects.filter(query__in=query_ids).values_list("query", "slot", "key", "pk")
    ids = {(query_id, slot, key): pk for query_id, slot, key, pk in rows}
    identities = [(query_id, slot, value_key(slot, value)) for query_id, slot, value in values]
    new = {identity: value for identity, (_, _, value) in zip(identities, values, strict=True) if identity not in ids}
    ids.update(zip(new, reserve_ids(Fill, len(new)), strict=True))
    given = (collection.pk, KEY_VERSION, run and run.pk, by_hand)
    blank = (False, Fill.Status.UNSUPPORTED.value, 0, 0, "{}", "", "[]")
    copy_rows(
        Fill,
        "id, query_id, slot, key, value, collection_id, key_version, first_run_id, by_hand, "
        "redundant, status, confidence, response_count, pipelines, verdict, rejected_evidence",
        ((ids[identity], *identity, value, *given, *blank) for identity, value in new.items()),
    )
    return [ids[identity] for identity in identities]


def _renew_keys(query_ids: Iterable[int]) -> None:
    """Give fills the keys of today's normaliser, so that new responses find the fills that were judged."""
    outdated = Fill.objects.filter(query__in=query_ids).exclude(key_version=KEY_VERSION)
    fills = sorted(outdated, key=_claim_to_key)
    if not fills:
        return
    # Where two old fills now share a key, a judged one takes it and the other keeps a key that no value has.
    update_rows(Fill, {"key": "text"}, [(fill.pk, f" {fill.pk}") for fill in fills])
    taken = set(Fill.objects.filter(query__in=query_ids).values_list("query", "slot", "key"))
    renewed = []
    for fill in fills:
        identity = (fill.query_id, fill.slot, value_key(fill.slot, fill.value))
        renewed.append((fill.pk, f" {fill.pk}" if identity in taken else identity[2], KEY_VERSION))
        taken.add(identity)
    update_rows(Fill, {"key": "text", "key_version": "int"}, renewed)


def _claim_to_key(fill: Fill) -> tuple[int, ...]:
    """Least for the fill that reviewers have said most about."""
    undecided = fill.verdict in ("", Verdict.UNSURE)
    return fill.verdict != Verdict.CORRECT, undecided, not fill.rejected_evidence, not fill.verdict, fill.pk


def mark_redundant(queries: Sequence[Query], slot: str | None = None) -> None:
    """Mark the fills that the reference KB already holds. Lock the queries first."""
    known = known_values(queries)
    fills = Fill.objects.filter(query__in=queries, **{"slot": slot} if slot else {})
    changed = [
        (pk, not redundant)
        for pk, query_id, slot, key, redundant in fills.values_list("pk", "query", "slot", "key", "redundant")
        if redundant != ((slot, key) in known[query_id])
    ]
    update_rows(Fill, {"redundant": "boolean"}, changed)


@transaction.atomic
def import_facts(collection: Collection, facts: Iterable[Fact], replace: bool = False) -> Stored:
    """Add to the reference KB, or replace it, and mark the fills that it holds."""
    if replace:
        collection.reference_facts.all().delete()
    stored = store_facts(collection, facts)
    affected = collection.queries.all() if replace else subjects_of_latest(collection, stored.added)
    for queries in batched(affected.order_by("pk"), QUERIES_AT_ONCE):
        lock_queries(query.pk for query in queries)
        mark_redundant(queries)
    return stored
