"""A collection's random audit: freezing the fills, drawing from them, and reading what has become of each."""

from dataclasses import dataclass

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Case, Q, Value, When

from extraction.confidence.stopping import AuditList, Forecast, State, lots
from kbpweb.corpus.models import Collection
from kbpweb.review.filters import OPEN
from kbpweb.review.models import Audit, Draw, Queue
from kbpweb.runs.models import Fill, Verdict

DEFAULT_PRECISION = 0.9
# Facts that the reference KB holds would flatter the precision of those that an export adds to it.
IS_ANSWER = Q(status=Fill.Status.CHOSEN, redundant=False)
_ENTRY = np.dtype([("fill", "<i8"), ("confidence", "<f8"), ("is_answer", "?"), ("key", "<f8")])


@dataclass(frozen=True)
class Progress:
    """An audit as it stands. The arrays are in its random order."""

    audit: Audit
    frozen: AuditList
    fill_ids: np.ndarray
    states: np.ndarray
    drawn: np.ndarray


def aimed_precision(collection: Collection) -> float:
    return collection.audits.order_by("pk").values_list("precision", flat=True).last() or DEFAULT_PRECISION


def start_audit(collection: Collection, precision: float | None = None) -> Audit | None:
    """Freeze the fills that await review, if there are any. The new audit replaces any earlier one."""
    answer = Case(When(IS_ANSWER, then=True), default=False)
    entries = np.array(list(collection.fills.filter(OPEN).values_list("pk", "confidence", answer, Value(0))), _ENTRY)
    if not len(entries):
        return None
    order, keys = lots(len(entries), np.random.default_rng())
    shuffled = entries[order]
    shuffled["key"] = keys
    return collection.audits.create(precision=precision or aimed_precision(collection), ranking=shuffled.tobytes())


def current_progress(collection: Collection) -> Progress | None:
    audit = collection.audits.order_by("pk").last()
    if audit is None:
        return None
    entries = np.frombuffer(audit.ranking, _ENTRY)
    fill_ids = entries["fill"].copy()
    drawn = np.isin(fill_ids, list(audit.draws.values_list("fill", flat=True)))
    frozen = AuditList(*(entries[field].copy() for field in ("key", "confidence", "is_answer")))
    return Progress(audit, frozen, fill_ids, _states(collection, fill_ids, drawn), drawn)


def draw(collection: Collection, count: int) -> list[Draw]:
    """Draw more fills for the audit queue, starting an audit if none is under way."""
    progress = current_progress(collection)
    if progress is None or not np.any(progress.states <= State.ASIDE):
        start_audit(collection)
        progress = current_progress(collection)
    if progress is None:
        return []
    return Draw.objects.bulk_create(
        Draw(
            collection=collection,
            audit=progress.audit,
            fill_id=int(progress.fill_ids[position]),
            confidence=progress.frozen.confidences[position],
            probability=chance,
        )
        for position, chance in progress.frozen.draw(progress.states, progress.drawn, progress.audit.precision, count)
    )


def forecast(progress: Progress, precision: float) -> Forecast | None:
    """Count the audits as the queue will offer them: first what it has drawn already, whether that helps or not."""
    frozen, states = progress.frozen, progress.states
    step = frozen.forecast(states, precision)
    if step is None:
        return None
    above = frozen.is_answer & (frozen.confidences >= step.threshold)
    first_accepted = np.flatnonzero(above & (states == State.OPEN))[-step.accepted]
    needed = progress.fill_ids[:first_accepted][(above & (states <= State.ASIDE))[:first_accepted]]
    queued = list(progress.audit.draws.filter(fill__verdict="").order_by("pk").values_list("fill", flat=True))
    turns = np.flatnonzero(np.isin(queued, needed))
    if undrawn := len(needed) - len(turns):
        return step._replace(audits=len(queued) + round(step.audits * undrawn / len(needed)))
    return step._replace(audits=int(turns[-1]) + 1)


def _states(collection: Collection, fill_ids: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    state = Case(
        When(IS_ANSWER, verdict="", then=Value(State.OPEN.value)),
        When(~Q(status=Fill.Status.UNSUPPORTED), verdict="", then=Value(State.ASIDE.value)),
        When(verdict=Verdict.CORRECT, then=Value(State.CORRECT.value)),
        When(verdict__in=[Verdict.WRONG, Verdict.INEXACT], then=Value(State.WRONG.value)),
        default=Value(State.DOUBTFUL.value),
    )
    states = np.full(len(fill_ids), State.DOUBTFUL, np.int8)  # A deleted fill stays so.
    for found, members in collection.fills.annotate(state=state).values_list("state").annotate(ids=ArrayAgg("pk")):
        states[np.isin(fill_ids, members)] = found
    states[(states == State.WRONG) & ~drawn] = State.DOUBTFUL
    # Nobody read a fill that was judged in bulk, so it is no evidence for the others.
    in_bulk = collection.judgments.standing().filter(queue=Queue.BULK).values_list("fill", flat=True)
    states[np.isin(fill_ids, list(in_bulk))] = State.DOUBTFUL
    return states
