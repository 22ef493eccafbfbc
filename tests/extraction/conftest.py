import pytest

from extraction.analysis.analyse import analyse
from extraction.records import Document, Query
from extraction.slots import Kind


@pytest.fixture(scope="session")
def analysed(parser):
    """Analyses a text for the named people and organisations. A query's id is its name."""

    def run(text, people=(), organisations=(), date=None, reader=None):
        document = Document("d", text, date=date)
        queries = [Query(name, name, Kind.PER) for name in people] + [Query(n, n, Kind.ORG) for n in organisations]
        return analyse(document, next(parser.parse([document])), queries, reader)

    return run
