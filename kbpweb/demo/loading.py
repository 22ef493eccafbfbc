"""The demo collection: fictional articles, processed by the real pipelines."""

from pathlib import Path

from django.db import transaction

from extraction.formats.documents import read_documents_at
from extraction.formats.queries import read_queries_at
from kbpweb.corpus.collections import create_collection
from kbpweb.corpus.documents import store_documents
from kbpweb.corpus.models import Collection
from kbpweb.queries.adding import add_queries
from kbpweb.runs.models import Run
from kbpweb.runs.starting import start_run

NAME = "Demo (fictional)"
DESCRIPTION = "Every person, organisation and event in these articles is invented. Some of the reports disagree."
FOLDER = Path(__file__).parent


@transaction.atomic
def demo_run() -> Run:
    """Return the demo's first good run, making the collection and starting the run if that is still to do."""
    collection = Collection.objects.filter(name=NAME).first()
    if collection is None:
        collection = create_collection(NAME, description=DESCRIPTION)
        store_documents(collection, read_documents_at(FOLDER / "articles.jsonl"))
        add_queries(collection, read_queries_at(FOLDER / "queries.csv"))
    runs = collection.runs.filter(state__in=[Run.State.DONE, *Run.ACTIVE])
    return runs.order_by("pk").first() or start_run(collection)
