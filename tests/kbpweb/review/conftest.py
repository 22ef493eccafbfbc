import pytest

from tests.factories import make_collection, make_member, make_query


@pytest.fixture
def collection(db):
    return make_collection()


@pytest.fixture
def query(collection):
    return make_query(collection)


@pytest.fixture
def rita(collection):
    return make_member(collection, username="rita")


@pytest.fixture
def sam(collection):
    return make_member(collection, username="sam")
