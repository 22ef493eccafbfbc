from django.http import HttpRequest

from kbpweb.accounts.models import User


class SignedInRequest(HttpRequest):
    """The type of a request that has passed the check for a login."""

    user: User
