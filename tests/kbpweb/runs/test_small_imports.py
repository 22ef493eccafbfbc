"""A few rows cost about the same in a large collection: only the queries that they are about are loaded."""

import pytest

from extraction import records
from extraction.formats.claims import Claim
from extraction.slots import Kind
from kbpweb.corpus.documents import Stored
from kbpweb.queries.adding import add_queries
from kbpweb.queries.models import Query
from kbpweb.runs.external import import_responses
from kbpweb.runs.fills import import_facts
from tests.factories import make_fill, make_query


@pytest.fixture
def loaded(collection, monkeypatch):
    """The ids of the queries that are loaded. Besides ada and bo, there are three."""
    make_query(collection, "Jo Strauß", external_id="jo")
    make_query(collection, "Cy Dunn", external_id="cy", aliases=["Cyrus Dunn"])
    make_query(collection, "Di Eng", external_id="di", node_id="E1")
    ids, load = set(), Query.from_db

    def noting(*arguments, **options):
        query = load(*arguments, **options)
        ids.add(query.external_id)
        return query

    monkeypatch.setattr(Query, "from_db", noting)
    return ids


def test_adding_queries_loads_those_of_the_same_id_or_name(collection, loaded):
    given = [("ada", "Ada Quill"), ("", "JO STRAUSS"), ("", "Ed Fox")]

    assert add_queries(collection, [records.Query(*each, Kind.PER) for each in given]) == Stored(added=1, unchanged=2)
    assert loaded == {"ada", "jo"}


def test_responses_load_the_queries_that_they_give_by_id_name_or_alias(collection, loaded):
    claims = [Claim(1, query, "per:city_of_birth", "Oslo", "birth") for query in ("ada", "JO STRAUSS", "cyrus dunn")]

    assert import_responses(collection, "mine", claims, "run").stored == Stored(added=3)
    assert loaded == {"ada", "jo", "cy"}


def test_facts_load_and_mark_the_queries_that_they_give_by_name_alias_or_node(collection, loaded):
    for query in collection.queries.all():
        make_fill(query, "per:title", "cook")
    import_facts(collection, [records.Fact("Bo Marsh", Kind.PER, "per:title", "poet")])
    loaded.clear()

    subjects = [("Dr Ada Quill", ""), ("Dunn, Cyrus", ""), ("Diana Eng", "E1")]
    import_facts(collection, [records.Fact(name, Kind.PER, "per:title", "cook", node) for name, node in subjects])

    marked = collection.fills.filter(redundant=True).values_list("query__external_id", flat=True)
    assert loaded == set(marked) == {"ada", "cy", "di"}
