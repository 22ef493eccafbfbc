"""Fills that a reviewer supplies: the right value for an inexact one, or one that the pipelines missed."""

import datetime
import uuid

from django.db import transaction

from extraction.formats.claims import Claim
from extraction.formats.grounding import ground, surroundings
from extraction.records import Span
from extraction.slots import SLOTS
from extraction.values.keys import typed_value
from kbpweb.accounts.models import User
from kbpweb.corpus.models import Document
from kbpweb.queries.models import Query
from kbpweb.review.judging import Refused, already_stored, judge, just_given, lock_or_refuse, new_judgment, store
from kbpweb.review.models import Judgment, Queue
from kbpweb.runs.fills import fill_for
from kbpweb.runs.models import MANUAL, Fill, Response, Verdict


@transaction.atomic
def correct(
    fill: Fill,
    reviewer: User,
    text: str,
    queue: str = Queue.API,
    *,
    token: uuid.UUID | None = None,
    blind: bool | None = None,
    shown: float | None = None,
) -> Judgment:
    """Mark a fill inexact, and confirm `text` in its place on the same evidence."""
    if earlier := already_stored(fill, token):
        return earlier
    response = Response.objects.select_related("document").filter(pk=fill.best_response_id or 0).first()
    value = _typed(fill.slot, text, response.document.date if response else None)
    right = fill_for(fill.query, fill.slot, value)
    if right.pk == fill.pk:
        raise Refused(f"“{value}” counts as the same value as “{fill.value}”. Mark it correct instead.")
    inexact = judge(fill, reviewer, Verdict.INEXACT, queue, token=token, blind=blind, shown=shown)
    if response:
        start = response.evidence.find(text.strip())
        quoted = Span(response.evidence_start + start, response.evidence_start + start + len(text.strip()))
        spans = (quoted if start >= 0 else response.value_span, response.entity_span, response.evidence_span)
        _support(right, response.document, value, *spans)
    _confirm(right, reviewer, corrects=inexact)
    return inexact


@transaction.atomic
def add_fill(
    query: Query, slot: str, text: str, document: Document, reviewer: User, span: Span | None = None
) -> Judgment:
    """Confirm a value that stands at `span` in the document, or else wherever `text` does."""
    if slot not in SLOTS:
        raise Refused("There is no such slot. Name one as in per:title.")
    if SLOTS[slot].entity_type != query.type:
        raise Refused(f"{query} has no slot “{SLOTS[slot].label}”.")
    value = _typed(slot, text, document.date)
    if span is None:
        claim = Claim(0, query.external_id, slot, value, document.external_id)
        span = ground(claim, document.record(), query.record(), MANUAL).response.value_span
    if not 0 <= span.start < span.end <= len(document.text):
        raise Refused(f"“{value}” is not in this document. Select the words that give the value.")
    lock_or_refuse(query.pk)
    fill = fill_for(query, slot, value)
    is_new = _support(fill, document, value, span, *surroundings(document.text, query.record(), span))
    if not is_new and (earlier := just_given(fill, reviewer, Verdict.CORRECT)):
        return earlier  # The form was sent twice.
    return _confirm(fill, reviewer)


def _typed(slot: str, text: str, reference_date: datetime.date | None) -> str:
    try:
        return typed_value(slot, text, reference_date)
    except ValueError as error:
        raise Refused(str(error)) from error


def _support(fill: Fill, document: Document, value: str, value_span: Span, entity: Span, evidence: Span) -> bool:
    """Store evidence that was selected by hand, and say whether it is new."""
    _, is_new = Response.objects.get_or_create(
        fill=fill,
        document=document,
        pipeline=MANUAL,
        value_start=value_span.start,
        value_end=value_span.end,
        defaults={
            "value": value,
            "entity_start": entity.start,
            "entity_end": entity.end,
            "evidence_start": evidence.start,
            "evidence_end": evidence.end,
            "evidence": evidence.cut(document.text),
            "confidence": 1.0,
        },
    )
    return is_new


def _confirm(fill: Fill, reviewer: User, corrects: Judgment | None = None) -> Judgment:
    judgment = new_judgment(fill, reviewer, Verdict.CORRECT, Queue.HAND)
    # The reviewer has not seen this fill, so a verdict against it makes a dispute.
    judgment.blind, judgment.confidence, judgment.corrects = True, None, corrects
    store(fill.collection, [judgment])
    return judgment
