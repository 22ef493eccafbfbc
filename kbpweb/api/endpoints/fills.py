from typing import Any, Literal

from django.db.models import F, Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status
from ninja.errors import HttpError
from pydantic import BaseModel, ConfigDict

from extraction.errors import InputError
from extraction.records import Span
from kbpweb.api.schemas import Body, Id, Offset, Page, Paging, Text, cleaned
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for
from kbpweb.corpus.models import Role
from kbpweb.review import additions, judging
from kbpweb.review.filters import FillFilter
from kbpweb.review.models import Judgment
from kbpweb.review.paging import Cursor, Stream
from kbpweb.runs.models import Fill, Response

router = Router()


class ResponseOut(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    document_id: int
    pipeline: str
    confidence: float
    value: str
    evidence: str
    evidence_span: tuple[int, int]
    entity_span: tuple[int, int]
    value_span: tuple[int, int] = Field(description="Empty if an imported value is not in the document.")


class FillOut(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: int
    query_id: int
    query_name: str
    slot: str
    value: str
    confidence: float
    status: Fill.Status = Field(description="The outcome of voting.")
    verdict: str = Field(description="correct, wrong, inexact, unsure, disputed, or empty.")
    redundant: bool = Field(description="Whether the reference KB already holds it.")
    by_hand: bool
    pipelines: list[str]
    best_response: ResponseOut | None


class FillDetail(FillOut):
    responses: list[ResponseOut] = Field(validation_alias="ranked_responses")
    rejected_evidence: list[tuple[int, int, int]] = Field(description="Document, start and end.")


class FillIn(Body):
    query_id: Id
    slot: str = Field(examples=["per:title"])
    value: Text = Field(examples=["chemist"])
    document_id: Id
    value_span: tuple[Offset, Offset] | None = Field(None, description="By default the value is looked for.")


class EvidenceIn(Body):
    document_id: Id
    evidence_span: tuple[Offset, Offset] = Field(description="As in one of the fill's responses.")
    rejected: bool = Field(description="False restores the passage, whoever rejected it.")


class Filters(Schema):
    query_id: Id | None = None
    slot: Text | None = Field(None, examples=["per:title"])
    status: Fill.Status | None = None
    verdict: Literal["any", "open", "judged", "correct", "wrong", "inexact", "unsure", "disputed"] = "any"
    min_confidence: float = Field(0, ge=0, le=1)
    pipeline: Text | None = None
    order: Literal["confidence", "id"] = Field("confidence", description="Only `id` holds while scores change.")


@router.get("/{int:collection_id}/fills", response=Page[FillOut])
def list_fills(request: Request, collection_id: int, filters: Query[Filters], paging: Query[Paging]) -> Any:
    collection = collection_for(request.auth, collection_id)
    verdict = "" if filters.verdict == "open" else filters.verdict
    form = FillFilter(
        {"query": filters.query_id, "slot": filters.slot, "verdict": verdict, "pipeline": filters.pipeline}
    )
    cleaned(form)
    fills = form.fills(collection).filter(confidence__gte=filters.min_confidence)
    if filters.status:
        fills = fills.filter(status=filters.status)
    if filters.order == "id":
        return paging.by_id(_shown(fills))
    cursor = Cursor.resume(paging.cursor, collection.ranking, streams=1)
    if paging.cursor and cursor.at_top:
        raise HttpError(409, "This cursor is not of the current ranking. Start again, or use order=id.")
    found = [place[:2] for place in Stream(fills).after(cursor.positions[0], paging.limit + 1)]
    places = found[: paging.limit]
    rows = _shown(collection.fills.all()).in_bulk([pk for _, pk in places])
    following = Cursor(collection.ranking, (places[-1],)).text if len(found) > paging.limit else None
    return {"items": [rows[pk] for _, pk in places], "next": following}


@router.get("/{int:collection_id}/fills/{int:fill_id}", response=FillDetail)
def get_fill(request: Request, collection_id: int, fill_id: int) -> Fill:
    ranked = Prefetch("responses", Response.objects.defer("features").order_by("-confidence", "pk"), "ranked_responses")
    fills = collection_for(request.auth, collection_id).fills.prefetch_related(ranked)
    return get_object_or_404(_shown(fills), pk=fill_id)


@router.post("/{int:collection_id}/fills", response={201: FillDetail})
def add_fill(request: Request, collection_id: int, given: FillIn) -> Any:
    """Needs the reviewer role. Confirms a value that a document gives, whether or not a pipeline found it."""
    collection = collection_for(request.auth, collection_id, Role.REVIEWER)
    query = get_object_or_404(collection.queries, pk=given.query_id)
    document = get_object_or_404(collection.documents, pk=given.document_id)
    span = Span(*given.value_span) if given.value_span else None
    added = additions.add_fill(query, given.slot, given.value, document, request.auth, span)
    return Status(201, get_fill(request, collection_id, added.fill_id))


@router.put("/{int:collection_id}/fills/{int:fill_id}/evidence", response=FillDetail)
def judge_evidence(request: Request, collection_id: int, fill_id: int, given: EvidenceIn) -> Fill:
    """Needs the reviewer role. Rejects one passage as evidence for the fill, or restores it."""
    fill = get_object_or_404(collection_for(request.auth, collection_id, Role.REVIEWER).fills, pk=fill_id)
    document_id, start, end = place = (given.document_id, *given.evidence_span)
    rejections = Judgment.objects.standing().filter(fill=fill).on_passage(place)
    latest = rejections.order_by("pk").last()
    if not (latest or fill.responses.filter(document=document_id, evidence_start=start, evidence_end=end).exists()):
        raise InputError("evidence_span", "no response of this fill has this passage")
    if given.rejected and not rejections.filter(reviewer=request.auth).exists():
        judging.reject_evidence(fill, request.auth, place)
    elif latest and not given.rejected:
        judging.restore_evidence(latest, request.auth)
    return get_fill(request, collection_id, fill_id)


def _shown(fills: QuerySet[Fill]) -> QuerySet[Fill]:
    return fills.select_related("best_response").defer("best_response__features").annotate(query_name=F("query__name"))
