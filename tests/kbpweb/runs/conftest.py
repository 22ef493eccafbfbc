import pytest

from kbpweb.runs.starting import start_run
from tests.factories import make_collection, make_document, make_query


@pytest.fixture
def collection(db):
    collection = make_collection()
    make_document(collection, "Ada Quill was born in Oslo. She married Tom Reyes in 1990.", "birth")
    make_document(collection, "Bo Marsh, 44, founded Halden Mills in 2001.", "mill")
    make_document(collection, "It rained all week.", "weather")
    make_query(collection, "Ada Quill", external_id="ada")
    make_query(collection, "Bo Marsh", external_id="bo")
    return collection


@pytest.fixture
def run(collection, run_jobs):
    """A function that runs the collection to the end with the real pipelines."""

    def run(allow_failure=False, **options):
        started = start_run(collection, **options)
        run_jobs(allow_failure=allow_failure)
        started.refresh_from_db()
        collection.refresh_from_db()
        return started

    return run
