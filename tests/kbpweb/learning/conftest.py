import pytest

from extraction.confidence.model import ConfidenceModel
from kbpweb.corpus.models import Role
from kbpweb.runs.scoring import rescore
from tests.factories import make_fill, make_member, make_query


@pytest.fixture
def admin(collection, client):
    user = make_member(collection, Role.ADMIN)
    client.force_login(user)
    return user


@pytest.fixture
def people(collection, monkeypatch):
    """Eight people, each a chemist and a baker, under a shipped model that has no opinion."""
    for module in ("runs.scoring", "learning.retraining"):
        monkeypatch.setattr(f"kbpweb.{module}.shipped_model", lambda system: ConfidenceModel({}))
    queries = [make_query(collection, f"Person {number}") for number in range(8)]
    for query in queries:
        make_fill(query, value="chemist", features={"pattern=lab": 1.0})
        make_fill(query, value="baker", features={"pattern=oven": 1.0})
    rescore(collection)
    return queries
