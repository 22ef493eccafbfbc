from typing import Any

from ninja import Field, Query, Router, Schema

from extraction.formats.facts import read_facts
from kbpweb.api.schemas import Body, Counts, Page, Paging, as_file
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for
from kbpweb.corpus.documents import Stored
from kbpweb.corpus.models import Role
from kbpweb.queries.models import EntityType
from kbpweb.runs.fills import import_facts

router = Router()


class FactIn(Body):
    name: str = Field(examples=["Ada Quill"])
    slot: str = Field(examples=["per:title"])
    value: str = Field(examples=["chemist"])
    node_id: str | None = Field(None, description="The entity's id in your knowledge base.")


class FactOut(Schema):
    id: int
    name: str
    type: EntityType
    slot: str
    value: str
    node_id: str


@router.get("/{int:collection_id}/facts", response=Page[FactOut])
def list_facts(request: Request, collection_id: int, paging: Query[Paging]) -> Any:
    """The reference KB."""
    return paging.by_id(collection_for(request.auth, collection_id).reference_facts.all())


@router.post("/{int:collection_id}/facts", response=Counts)
def add_facts(request: Request, collection_id: int, facts: list[FactIn], replace: bool = False) -> Stored:
    """Needs the admin role. Adds to the reference KB, or replaces it, and marks the fills that it holds."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    with as_file(facts) as file:
        return import_facts(collection, read_facts(*file), replace)
