"""Who may do what in a collection. Every page, action and endpoint asks here."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet, Value
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from kbpweb.accounts.models import User
from kbpweb.corpus.models import Collection, Role

View = Callable[..., HttpResponseBase]


def collections_of(user: User | AnonymousUser) -> QuerySet[Collection]:
    """Return the collections that the user can see, each with the name of their role as `role_name`."""
    if not user.is_active:
        return Collection.objects.none()
    if user.is_superuser:
        return Collection.objects.annotate(role_name=Value(Role.ADMIN.value))
    return Collection.objects.filter(memberships__user=user.pk).annotate(role_name=F("memberships__role"))


def collection_for(user: User | AnonymousUser, collection_id: int, role: Role = Role.VIEWER) -> Collection:
    """Return the collection with its `role` set. Outsiders get 404, so that they cannot tell that it exists."""
    collection: Any = get_object_or_404(collections_of(user), pk=collection_id)
    collection.role = Role(collection.role_name)
    require(collection, role)
    return collection


def require(collection: Collection, role: Role) -> None:
    if not collection.role.covers(role):
        raise PermissionDenied(f"This needs the {role} role in {collection}, and you are a {collection.role}.")


def collection_view(role: Role = Role.VIEWER) -> Callable[[View], View]:
    """Decorate `view(request, collection, ...)`, whose URL has a `collection_id`."""

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def checked(request: HttpRequest, collection_id: int, **arguments: Any) -> HttpResponseBase:
            return view(request, collection_for(request.user, collection_id, role), **arguments)

        return checked

    return decorate
