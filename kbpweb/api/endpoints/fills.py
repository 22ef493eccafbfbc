from typing import Any, Literal

from django.db.models import F, Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema
from ninja.errors import HttpError
from pydantic import BaseModel, ConfigDict

from kbpweb.api.schemas import Id, Page, Paging, Text, cleaned
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for
from kbpweb.review.filters import FillFilter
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


def _shown(fills: QuerySet[Fill]) -> QuerySet[Fill]:
    return fills.select_related("best_response").defer("best_response__features").annotate(query_name=F("query__name"))
