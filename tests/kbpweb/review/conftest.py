import pytest

from tests.factories import make_member, make_query


@pytest.fixture
def query(collection):
    return make_query(collection)


@pytest.fixture
def rita(collection):
    return make_member(collection, username="rita")


@pytest.fixture
def sam(collection):
    return make_member(collection, username="sam")
