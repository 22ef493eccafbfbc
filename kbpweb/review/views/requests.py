from django.http import HttpRequest

from kbpweb.accounts.models import User


class SignedInRequest(HttpRequest):
    """The type of a request that `collection_view` has let through."""

    user: User
