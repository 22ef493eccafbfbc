from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from kbpweb.api.schemas import Body, Page, Paging, cleaned
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for
from kbpweb.corpus.collections import set_role
from kbpweb.corpus.forms import MemberForm
from kbpweb.corpus.models import Membership, Role

router = Router()


class MemberIn(Body):
    user: str = Field(description="The username of an existing account.", examples=["rita"])
    role: Role


class MemberOut(Schema):
    id: int
    user: str = Field(validation_alias="user.username")
    role: Role


@router.get("/{int:collection_id}/members", response=Page[MemberOut])
def list_members(request: Request, collection_id: int, paging: Query[Paging]) -> Any:
    return paging.by_id(collection_for(request.auth, collection_id).memberships.select_related("user"))


@router.post("/{int:collection_id}/members", response=MemberOut)
def set_member(request: Request, collection_id: int, given: MemberIn) -> Membership:
    """Needs the admin role. Adds a member, or changes their role."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    member = cleaned(MemberForm(given.model_dump()))
    set_role(collection, **member)
    return collection.memberships.get(user=member["user"])


@router.delete("/{int:collection_id}/members/{int:member_id}", response={204: None})
def remove_member(request: Request, collection_id: int, member_id: int) -> Any:
    """Needs the admin role. Their judgments stay."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    set_role(collection, get_object_or_404(collection.memberships, pk=member_id).user, None)
    return Status(204, None)
