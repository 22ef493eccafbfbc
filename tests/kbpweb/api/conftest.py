import pytest
from django.test import Client

from kbpweb.api.tokens import make_token
from kbpweb.corpus.models import Role
from tests.factories import make_collection, make_member


class Caller:
    """Calls the API with a user's token, at paths under one collection."""

    def __init__(self, user, collection):
        self.user, self.root = user, f"/api/v1/collections/{collection.pk}"
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {make_token(user, 'test')}"})

    def send(self, method, path, body=None, key=None):
        address = path if path.startswith("/api/") else self.root + path
        call = getattr(self.client, method.lower())
        if method == "GET":
            return call(address, body)
        headers = {"Idempotency-Key": key} if key else {}
        if path == "/imports":
            return call(address, body, headers=headers)
        return call(address, body, content_type="application/json", headers=headers)

    def get(self, path, **parameters):
        return self._json(self.send("GET", path, parameters))

    def post(self, path, body=None, key=None):
        return self._json(self.send("POST", path, body, key))

    def _json(self, response):
        assert response.status_code < 300, response.content
        return response.json()


@pytest.fixture
def caller_as(collection):
    """With no role, the caller is the admin of another collection."""
    return lambda role: Caller(make_member(collection if role else make_collection(), role or Role.ADMIN), collection)


@pytest.fixture
def api(caller_as):
    return caller_as(Role.ADMIN)
