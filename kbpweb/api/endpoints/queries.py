from typing import Any

import ninja
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from extraction.formats.queries import read_queries
from kbpweb.api.schemas import Body, Counts, Page, Paging, Text, as_file
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for
from kbpweb.corpus.documents import Stored
from kbpweb.corpus.models import Role
from kbpweb.queries import adding, editing
from kbpweb.queries.models import EntityType, Query

router = Router()


class QueryIn(Body):
    name: str = Field(examples=["Ada Quill"])
    type: EntityType
    id: str | None = Field(None, description="Your own id, or else one is made from the name.", examples=["Q1"])
    aliases: list[str] = []
    ignore: list[str] = Field([], description="Slots not to fill.", examples=[["per:age"]])


class QueryOut(Schema):
    id: int
    external_id: str
    name: str
    type: EntityType
    aliases: list[str]
    ignore: list[str]


@router.get("/{int:collection_id}/queries", response=Page[QueryOut])
def list_queries(
    request: Request, collection_id: int, paging: ninja.Query[Paging], external_id: Text | None = None
) -> Any:
    queries = collection_for(request.auth, collection_id).queries.all()
    return paging.by_id(queries if external_id is None else queries.filter(external_id=external_id))


@router.post("/{int:collection_id}/queries", response=Counts)
def add_queries(request: Request, collection_id: int, queries: list[QueryIn]) -> Stored:
    """Needs the admin role."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    with as_file(queries) as file:
        return adding.add_queries(collection, read_queries(*file))


@router.get("/{int:collection_id}/queries/{int:query_id}", response=QueryOut)
def get_query(request: Request, collection_id: int, query_id: int) -> Query:
    return get_object_or_404(collection_for(request.auth, collection_id).queries, pk=query_id)


@router.put("/{int:collection_id}/queries/{int:query_id}/aliases", response=QueryOut)
def set_aliases(request: Request, collection_id: int, query_id: int, aliases: ninja.Body[list[str]]) -> Query:
    """Needs the reviewer role. The next run looks for these names too."""
    query = get_object_or_404(collection_for(request.auth, collection_id, Role.REVIEWER).queries, pk=query_id)
    editing.set_aliases(query, aliases)
    return query
