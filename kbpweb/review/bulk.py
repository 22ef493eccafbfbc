"""One verdict on many fills: exactly those that were previewed, and undone as one."""

import uuid
from collections.abc import Mapping

from django.db import transaction

from kbpweb.accounts.models import User
from kbpweb.corpus.models import Collection
from kbpweb.review.judging import Refused, new_judgment, store
from kbpweb.review.models import Batch, Queue
from kbpweb.runs.scoring import lock_queries

BULK_LIMIT = 500


@transaction.atomic
def judge_in_bulk(
    collection: Collection, previewed: Mapping[int, str], reviewer: User, verdict: str, token: uuid.UUID
) -> Batch:
    """`previewed` maps each fill to the verdict that it had then. A fill that has been judged since is left alone."""
    fills = collection.fills.filter(pk__in=previewed)
    if not lock_queries(fills.values_list("query", flat=True)):
        raise Refused("These fills are no longer in the collection.")
    batch, created = collection.batches.get_or_create(
        token=token, defaults={"reviewer": reviewer, "description": f"Bulk verdict: {verdict}"}
    )
    if created:
        unchanged = [fill for fill in fills if fill.verdict == previewed[fill.pk]]
        judgments = [new_judgment(fill, reviewer, verdict, Queue.BULK) for fill in unchanged]
        for judgment in judgments:
            judgment.batch = batch
        store(collection, judgments)
    return batch
