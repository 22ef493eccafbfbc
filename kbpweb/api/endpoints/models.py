from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from kbpweb.api.schemas import Body, Id, Page, Paging, one_of
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for
from kbpweb.corpus.models import Role
from kbpweb.jobs.models import Job
from kbpweb.learning import scheduling
from kbpweb.runs.scoring import live_model, live_version

router = Router()


class RetrainingOut(Schema):
    correct: int
    wrong: int
    entities: int
    last_judgment: int
    brier_before: float | None = Field(description="On entities that neither model saw.")
    brier_after: float | None
    went_live: bool


class VersionOut(Schema):
    id: int
    number: int
    system: str
    is_live: bool
    created_at: datetime
    retraining: RetrainingOut | None = None


class JobOut(Schema):
    state: str = one_of(Job.State.values)
    finished: bool
    error: str


class ModelOut(Schema):
    version_id: int | None = Field(description="Null while the shipped model is live.")
    tau: float
    eta: float
    weights: dict[str, float]
    change: JobOut | None = Field(description="The latest retraining or restoring.")


class ModelIn(Body):
    version_id: Id | None = Field(description="Null for the shipped model.")


@router.get("/{int:collection_id}/models", response=Page[VersionOut])
def list_models(request: Request, collection_id: int, paging: Query[Paging]) -> Any:
    versions = collection_for(request.auth, collection_id).model_versions
    return paging.by_id(versions.select_related("retraining").defer("weights", "retraining__verdicts"))


@router.get("/{int:collection_id}/models/live", response=ModelOut)
def get_live_model(request: Request, collection_id: int) -> Any:
    collection = collection_for(request.auth, collection_id)
    # The job first: once it has finished, what is read after it is its result.
    change = scheduling.schedule_of(collection).job
    version = live_version(collection).values_list("pk", flat=True).first()
    model = live_model(collection)
    return {"version_id": version, "tau": model.tau, "eta": model.eta, "weights": model.weights, "change": change}


@router.post("/{int:collection_id}/models/retrain", response={202: JobOut})
def retrain(request: Request, collection_id: int) -> Any:
    """Needs the reviewer role. Ask for the live model until its `change` has finished."""
    collection = collection_for(request.auth, collection_id, Role.REVIEWER)
    return Status(202, scheduling.start_retraining(collection, request.auth.pk))


@router.put("/{int:collection_id}/models/live", response={202: JobOut})
def restore_model(request: Request, collection_id: int, given: ModelIn) -> Any:
    """Needs the admin role. Makes a version live and rescores."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    version = get_object_or_404(collection.model_versions, pk=given.version_id) if given.version_id else None
    return Status(202, scheduling.start_restoring(collection, version))
