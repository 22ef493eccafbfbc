"""A TAC key stored as judgments, under a source name of its own."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction

from extraction.formats import keys
from extraction.slots import find_slot
from extraction.values.keys import typed_value
from kbpweb.accounts.models import User
from kbpweb.corpus.models import Collection
from kbpweb.review.judging import new_judgment, store
from kbpweb.review.models import Batch, Judgment, Queue
from kbpweb.runs.fills import fill_ids, mark_redundant
from kbpweb.runs.models import Fill, Verdict
from kbpweb.runs.scoring import lock_queries

# Best first. A fill that one document supports is correct, whatever the assessors made of the others.
_VERDICTS = {
    keys.CORRECT: Verdict.CORRECT,
    keys.REDUNDANT: Verdict.CORRECT,
    keys.INEXACT: Verdict.INEXACT,
    keys.WRONG: Verdict.WRONG,
}


@dataclass(frozen=True)
class ImportedKey:
    batch: Batch | None  # None if the key had nothing new.
    stored: int
    unchanged: int
    skipped: Counter[str]  # Rows, by reason.


@transaction.atomic
def import_key(collection: Collection, key: keys.Key, source: str, user: User | None = None) -> ImportedKey:
    """Store a verdict on each fill that the key assesses. Fills that no run has found are made, for later runs."""
    queries = {query.external_id: query for query in collection.queries.all()}
    skipped: Counter[str] = Counter()
    assessed = []
    for row in sorted(key.rows, key=lambda row: keys.BEST_FIRST.index(row.judgment)):
        query, slot = queries.get(row.query_id), find_slot(row.slot)
        if query is None:
            skipped["the collection has no query with that id"] += 1
        elif slot is None or slot.entity_type != query.type:
            skipped["the query has no such slot"] += 1
        elif row.judgment not in _VERDICTS or not row.filler.strip():
            skipped["the assessors gave no verdict"] += 1
        else:
            assessed.append(((query.pk, slot.name, _value(slot.name, row.filler)), _VERDICTS[row.judgment]))
    query_ids = {query_id for (query_id, _, _), _ in assessed}
    lock_queries(query_ids)
    verdicts: dict[int, Verdict] = {}
    for pk, (_, verdict) in zip(fill_ids(collection, [value for value, _ in assessed]), assessed, strict=True):
        verdicts.setdefault(pk, verdict)
    mark_redundant([query for query in queries.values() if query.pk in query_ids])

    earlier = Judgment.objects.standing().filter(collection=collection, source=source).order_by("pk")
    given = dict(earlier.values_list("fill", "verdict"))
    fills = Fill.objects.filter(pk__in=[pk for pk, verdict in verdicts.items() if given.get(pk) != verdict])
    judgments = [new_judgment(fill, None, verdicts[fill.pk], Queue.KEY) for fill in fills]
    batch = collection.batches.create(reviewer=user, description=f"Key: {source}") if judgments else None
    for judgment in judgments:
        judgment.source, judgment.batch, judgment.blind, judgment.confidence = source, batch, True, None
    store(collection, judgments)
    return ImportedKey(batch, len(judgments), len(verdicts) - len(judgments), skipped)


def _value(slot: str, filler: str) -> str:
    try:
        return typed_value(slot, filler)
    except ValueError:
        return filler.strip()  # Keys assess ill-typed answers too.
