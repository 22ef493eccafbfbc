from datetime import datetime
from typing import Any, Literal

from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from extraction.errors import InputError
from kbpweb.api.schemas import Body, Id, Page, Paging, Text
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for, require
from kbpweb.corpus.models import Collection, Role
from kbpweb.review import additions, judging
from kbpweb.review.models import Judgment, Queue
from kbpweb.runs.models import Verdict

router = Router()


class JudgmentIn(Body):
    fill_id: Id
    verdict: Literal["correct", "wrong", "inexact", "unsure"]
    correction: Text | None = Field(
        None, description="With `inexact`: the right value, which becomes a confirmed fill.", examples=[None]
    )


class JudgmentOut(Schema):
    id: int
    fill_id: int
    author: str
    verdict: str = Field(description="Empty in an undoing.")
    queue: Queue
    confidence: float | None = Field(description="The fill's, as the reviewer saw it.")
    document_id: int | None = Field(description="With the offsets, names the evidence if only that was judged.")
    evidence_start: int | None
    evidence_end: int | None
    correction_fill_id: int | None = Field(description="The fill that was given in place of an inexact one.")
    undoes_id: int | None
    undone_by_id: int | None
    created_at: datetime


@router.get("/{int:collection_id}/judgments", response=Page[JudgmentOut])
def list_judgments(request: Request, collection_id: int, paging: Query[Paging], fill_id: Id | None = None) -> Any:
    """The whole history, oldest first."""
    judgments = _shown(collection_for(request.auth, collection_id))
    return paging.by_id(judgments if fill_id is None else judgments.filter(fill=fill_id))


@router.post("/{int:collection_id}/judgments", response={201: JudgmentOut})
def judge(request: Request, collection_id: int, given: JudgmentIn) -> Any:
    """Needs the reviewer role. A verdict without a correction that repeats the fill's latest is not stored again."""
    collection = collection_for(request.auth, collection_id, Role.REVIEWER)
    fill = get_object_or_404(collection.fills, pk=given.fill_id)
    if given.correction is None:
        earlier = judging.just_given(fill, request.auth, given.verdict)
        judgment = earlier or judging.judge(fill, request.auth, given.verdict)
    elif given.verdict == Verdict.INEXACT:
        judgment = additions.correct(fill, request.auth, given.correction)
    else:
        raise InputError("correction", "goes only with the verdict inexact")
    return Status(201, _shown(collection).get(pk=judgment.pk))


@router.post("/{int:collection_id}/judgments/{int:judgment_id}/undo", response=JudgmentOut)
def undo(request: Request, collection_id: int, judgment_id: int) -> Judgment:
    """Needs the reviewer role, or for someone else's judgment the admin role. The undoing is a new row."""
    collection = collection_for(request.auth, collection_id, Role.REVIEWER)
    judgment = get_object_or_404(collection.judgments, pk=judgment_id, undoes=None)
    if judgment.reviewer != request.auth:
        require(collection, Role.ADMIN)
    judging.undo(judgment, request.auth)
    return _shown(collection).get(pk=judgment_id)


def _shown(collection: Collection) -> QuerySet[Judgment]:
    judgments = collection.judgments.select_related("reviewer")
    return judgments.annotate(undone_by_id=F("undoing"), correction_fill_id=F("correction__fill"))
