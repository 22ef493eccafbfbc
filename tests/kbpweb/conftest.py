import pytest

from tests.factories import make_collection


@pytest.fixture
def collection(db):
    return make_collection()
