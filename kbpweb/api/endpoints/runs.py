from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from extraction.errors import InputError
from extraction.formats.claims import read_claims
from kbpweb.api.schemas import Body, Counts, Id, Offset, Page, Paging, Text, as_file, one_of
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for
from kbpweb.corpus.models import Role
from kbpweb.runs import starting
from kbpweb.runs.external import import_responses
from kbpweb.runs.models import Run

router = Router()


class RunIn(Body):
    system: Text | None = Field(None, description="By default that of the last run.", examples=["default"])
    query_ids: list[Id] | None = Field(None, description="By default every query.", examples=[None])
    learns: bool = Field(False, description="Learn patterns from the collection's known facts first.")


class Failure(Schema):
    document: str = Field(description="Its `external_id`.")
    cause: str


class Cap(Schema):
    query_name: str
    documents: int = Field(description="How many name it.")
    documents_read: int


class RunOut(Schema):
    id: int
    state: str = one_of(Run.State.values)
    is_active: bool
    system: str
    query_ids: list[int] | None
    error: str
    documents_retrieved: int
    documents_to_read: int
    documents_read: int
    failures: list[Failure] = Field(description="Documents that could not be read.")
    capped: list[Cap] = Field(description="Queries that more documents name than were read.")
    created_at: datetime
    finished_at: datetime | None

    @staticmethod
    def resolve_failures(run: Run) -> list[dict[str, Any]]:
        return [{"document": document, "cause": cause} for document, cause in run.failures]

    @staticmethod
    def resolve_capped(run: Run) -> list[dict[str, Any]]:
        return [{"query_name": name, "documents": total, "documents_read": read} for name, total, read in run.capped]


class ResponseIn(Body):
    query: str = Field(description="A query's `external_id`, or its name.", examples=["Ada Quill"])
    slot: str = Field(examples=["per:title"])
    value: str = Field(examples=["chemist"])
    document_id: str = Field(description="A document's `external_id`.", examples=["gazette-0412"])
    quote: str | None = Field(None, description="The supporting words, which are looked for if there are no offsets.")
    confidence: float | None = None
    value_start: Offset | None = None
    value_end: Offset | None = None


class ResponsesIn(Body):
    pipeline: Text = Field(description="A name for the extractor.", examples=["my-model"])
    responses: list[ResponseIn]


class ResponsesOut(Schema):
    stored: Counts
    notes: list[str] = Field(description="Responses that were left out or flagged, and why.")


@router.get("/{int:collection_id}/runs", response=Page[RunOut])
def list_runs(request: Request, collection_id: int, paging: Query[Paging]) -> Any:
    return paging.by_id(collection_for(request.auth, collection_id).runs.all())


@router.post("/{int:collection_id}/runs", response={202: RunOut})
def start_run(request: Request, collection_id: int, given: RunIn) -> Any:
    """Needs the admin role. Ask for the run until `is_active` is false."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    asked = set(given.query_ids or ())
    if unknown := asked - set(collection.queries.filter(pk__in=asked).values_list("pk", flat=True)):
        raise InputError("query_ids", f"this collection has no query {min(unknown)}")
    return Status(202, starting.start_run(collection, request.auth, given.system, given.query_ids, given.learns))


@router.get("/{int:collection_id}/runs/{int:run_id}", response=RunOut)
def get_run(request: Request, collection_id: int, run_id: int) -> Run:
    return get_object_or_404(collection_for(request.auth, collection_id).runs, pk=run_id)


@router.post("/{int:collection_id}/runs/{int:run_id}/cancel", response=RunOut)
def cancel_run(request: Request, collection_id: int, run_id: int) -> Run:
    """Needs the admin role. A run that has finished reading is left to end; see the `state`."""
    run = get_object_or_404(collection_for(request.auth, collection_id, Role.ADMIN).runs, pk=run_id)
    starting.cancel_run(run)
    run.refresh_from_db()
    return run


@router.post("/{int:collection_id}/responses", response=ResponsesOut)
def add_responses(request: Request, collection_id: int, given: ResponsesIn) -> Any:
    """Needs the admin role. Takes the responses of your own extractor, which the next run scores."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    with as_file(given.responses) as (name, file):
        report = import_responses(collection, given.pipeline, read_claims(name, file), name)
    return {"stored": report.stored, "notes": report.notes()}
