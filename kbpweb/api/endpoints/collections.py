from datetime import datetime
from typing import Any

from ninja import Field, Query, Router, Schema, Status

from kbpweb.api.schemas import Body, Page, Paging, cleaned
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for, collections_of
from kbpweb.corpus.collections import create_collection
from kbpweb.corpus.forms import CollectionForm
from kbpweb.corpus.models import Collection, Role

router = Router()


class CollectionIn(Body):
    name: str = Field(examples=["Company news"])
    description: str = ""


class CollectionOut(Schema):
    id: int
    name: str
    description: str
    system: str
    role: Role = Field(validation_alias="role_name", description="Yours.")
    created_at: datetime


@router.get("", response=Page[CollectionOut])
def list_collections(request: Request, paging: Query[Paging]) -> Any:
    return paging.by_id(collections_of(request.auth))


@router.post("", response={201: CollectionOut})
def add_collection(request: Request, given: CollectionIn) -> Any:
    """You become its admin."""
    created = create_collection(owner=request.auth, **cleaned(CollectionForm(given.model_dump())))
    return Status(201, collection_for(request.auth, created.pk))


@router.get("/{int:collection_id}", response=CollectionOut)
def get_collection(request: Request, collection_id: int) -> Collection:
    return collection_for(request.auth, collection_id)


@router.put("/{int:collection_id}", response=CollectionOut)
def rename_collection(request: Request, collection_id: int, given: CollectionIn) -> Collection:
    """Needs the admin role."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    changes = cleaned(CollectionForm(given.model_dump(), instance=collection))
    collection.save(update_fields=changes)
    return collection
