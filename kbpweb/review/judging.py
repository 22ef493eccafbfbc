"""Recording and undoing verdicts. Every judgment is stored here, and its fill brought into step with it."""

import uuid
from collections import defaultdict
from collections.abc import Sequence

import orjson
from django.db import transaction
from django.db.models import Q
from django.dispatch import Signal

from kbpweb.accounts.models import User
from kbpweb.corpus.bulk import update_rows
from kbpweb.corpus.models import Collection
from kbpweb.review import verdicts
from kbpweb.review.models import Batch, Judgment, JudgmentQuerySet, Queue
from kbpweb.runs.models import MANUAL, Fill, Response, Verdict
from kbpweb.runs.scoring import lock_queries, revote_queries

GIVEN_VERDICTS = (Verdict.CORRECT, Verdict.WRONG, Verdict.INEXACT, Verdict.UNSURE)

judged = Signal()  # Sent after the commit, with `collection`.


class Refused(ValueError):
    """Nothing was stored. The message tells the reviewer why."""


@transaction.atomic
def judge(
    fill: Fill,
    reviewer: User,
    verdict: str,
    queue: str = Queue.API,
    *,
    token: uuid.UUID | None = None,
    blind: bool | None = None,
    shown: float | None = None,
) -> Judgment:
    """Give a verdict on a fill. `blind` and `shown` say what the reviewer saw, where that is not `fill` as given."""
    if verdict not in GIVEN_VERDICTS:
        raise Refused(f"A verdict is one of {', '.join(GIVEN_VERDICTS)}.")
    if earlier := already_stored(fill, token):
        return earlier
    judgment = new_judgment(fill, reviewer, verdict, queue, token)
    if blind is not None:
        judgment.blind = blind
    if shown is not None:
        judgment.confidence = shown
    if queue in (Queue.AUDIT, Queue.SECOND):
        judgment.confidence = None
    if queue == Queue.AUDIT:
        judgment.probability = fill.draws.order_by("pk").values_list("probability", flat=True).last()
    store(fill.collection, [judgment])
    return judgment


@transaction.atomic
def reject_evidence(
    fill: Fill, reviewer: User, place: tuple[int, int, int], queue: str = Queue.API, *, token: uuid.UUID | None = None
) -> Judgment:
    """Say that one passage, given as its document and offsets, does not support the fill."""
    if earlier := already_stored(fill, token):
        return earlier
    document_id, start, end = place
    # The passage need not support the fill still: a run may have replaced it while the verdict waited to be sent.
    if not (0 <= start <= end and fill.collection.documents.filter(pk=document_id).exists()):
        raise Refused("That passage is not in this collection.")
    judgment = new_judgment(fill, reviewer, Verdict.WRONG, queue, token)
    judgment.document_id, judgment.evidence_start, judgment.evidence_end = place
    store(fill.collection, [judgment])
    return judgment


@transaction.atomic
def restore_evidence(rejection: Judgment, reviewer: User) -> None:
    """Undo everybody's rejections of the passage that this one rejects."""
    if rejection.document_id is None:
        raise Refused("That judgment rejects no passage.")
    lock_queries([rejection.fill.query_id])
    rejections = Judgment.objects.filter(fill=rejection.fill).on_passage(rejection.place)
    if Judgment.objects.filter(undoes=rejection).exists():
        # This may be a second sending, which must spare what was rejected after the first.
        rejections = rejections.filter(pk__lt=rejection.pk)
    _undo(rejection.collection, rejections, reviewer)


@transaction.atomic
def undo(judgment: Judgment, reviewer: User) -> None:
    """Undo a judgment, with the correction that it gave. Undoing it again does nothing."""
    lock_queries([judgment.fill.query_id])
    _undo(judgment.collection, Judgment.objects.filter(Q(pk=judgment.pk) | Q(corrects=judgment)), reviewer)


@transaction.atomic
def undo_batch(batch: Batch, reviewer: User) -> int:
    lock_queries(batch.judgments.values_list("fill__query", flat=True).distinct())
    return _undo(batch.collection, Judgment.objects.filter(batch=batch), reviewer)


def lock_or_refuse(query_id: int) -> None:
    """Whoever held the query's lock before may have deleted it, or its whole collection."""
    if not lock_queries([query_id]):
        raise Refused("This entity has just been deleted.")


def already_stored(fill: Fill, token: uuid.UUID | None) -> Judgment | None:
    """Lock the fill's query, and find what an earlier sending of this token stored."""
    lock_or_refuse(fill.query_id)
    earlier = Judgment.objects.filter(token=token).first() if token else None
    if earlier and earlier.fill_id != fill.pk:
        raise Refused("This token has been used for another fill.")
    return earlier


def just_given(fill: Fill, reviewer: User, verdict: str) -> Judgment | None:
    """Lock the fill's query, and find its latest judgment if that is this very verdict. For senders with no token."""
    lock_queries([fill.query_id])
    latest = fill.judgments.order_by("pk").last()
    is_same = latest and (latest.reviewer_id, latest.verdict, latest.document_id) == (reviewer.pk, verdict, None)
    return latest if is_same else None


def new_judgment(
    fill: Fill, reviewer: User | None, verdict: str, queue: str, token: uuid.UUID | None = None
) -> Judgment:
    return Judgment(
        token=token or uuid.uuid4(),
        collection_id=fill.collection_id,
        fill=fill,
        reviewer=reviewer,
        verdict=verdict,
        queue=queue,
        blind=not fill.verdict,
        confidence=fill.confidence,
    )


def store(collection: Collection, judgments: Sequence[Judgment]) -> None:
    """Save judgments and vote again. The caller's transaction must hold the locks on their queries."""
    if not judgments:
        return
    Judgment.objects.bulk_create(judgments, batch_size=2000)
    fills = [judgment.fill for judgment in judgments]
    _bring_into_step(fills, any(judgment.undoes_id for judgment in judgments))
    revote_queries(collection.pk, sorted({fill.query_id for fill in fills}), {fill.slot for fill in fills})
    transaction.on_commit(lambda: judged.send(Judgment, collection=collection), robust=True)


def _undo(collection: Collection, judgments: JudgmentQuerySet, reviewer: User) -> int:
    undoings = []
    for judgment in judgments.standing().select_related("fill"):
        undoing = new_judgment(judgment.fill, reviewer, "", judgment.queue)
        undoing.undoes, undoing.confidence = judgment, None
        undoings.append(undoing)
    store(collection, undoings)
    return len(undoings)


def _bring_into_step(fills: Sequence[Fill], undoing: bool) -> None:
    history = defaultdict(list)
    for judgment in Judgment.objects.filter(fill__in={fill.pk for fill in fills}).order_by("pk"):
        history[judgment.fill_id].append(judgment)
    for fill in fills:
        standing = verdicts.standing(history[fill.pk])
        fill.verdict, fill.rejected_evidence = verdicts.fill_verdict(standing), verdicts.rejected_evidence(standing)
    rows = {(fill.pk, str(fill.verdict), orjson.dumps(fill.rejected_evidence).decode()) for fill in fills}
    update_rows(Fill, {"verdict": "text", "rejected_evidence": "jsonb"}, list(rows))
    if undoing:
        # Evidence selected by hand goes with the verdict that brought it, or it would come up for review.
        Response.objects.filter(fill__in=[fill for fill in fills if not fill.verdict], pipeline=MANUAL).delete()
