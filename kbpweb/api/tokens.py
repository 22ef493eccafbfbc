"""Making tokens, and finding whose a request's token is."""

import hashlib
import secrets

from django.http import HttpRequest
from django.utils import timezone
from ninja.security import HttpBearer

from kbpweb.accounts.models import User
from kbpweb.api.models import Token


class Request(HttpRequest):
    """A request that has passed authentication."""

    auth: User


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        found = Token.objects.select_related("user").filter(digest=digest(token), user__is_active=True).first()
        if found is None:
            return None
        if found.last_used_on != (today := timezone.localdate()):
            Token.objects.filter(pk=found.pk).update(last_used_on=today)
        return found.user


bearer = Bearer()


def make_token(user: User, name: str) -> str:
    """Return the secret, which cannot be had again."""
    secret = f"kbp_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest(secret))
    return secret


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
