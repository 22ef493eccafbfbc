import pytest
from django.db import connection

from kbpweb.queries.models import Query
from kbpweb.review import filters
from kbpweb.searching import holds
from tests.factories import make_fill, make_query

NAMES = ["José Núñez", "Jose\u0301 Ortega", "Jose Silva", "Zoë 100% Sure", "김민준"]
FOUND = {
    "jose": NAMES[:3],
    "JOSÉ": NAMES[:3],
    "e nunez": ["José Núñez"],
    "%": ["Zoë 100% Sure"],
    "％": ["Zoë 100% Sure"],
    "_": [],
    "민준": ["김민준"],
}


@pytest.mark.parametrize("few", [1, 100])
@pytest.mark.parametrize("field", ["entity", "value"])
def test_filters_ignore_case_and_accents(collection, monkeypatch, field, few):
    monkeypatch.setattr(filters, "_FEW", few)
    for name in NAMES:
        make_fill(make_query(collection, name), "per:alternate_names", name)

    for text, names in FOUND.items():
        form = filters.FillFilter({field: text})
        assert form.is_valid()
        assert [fill.value for fill in form.fills(collection).order_by("pk")] == names, text


def test_the_index_on_names_serves_the_search(db):
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")

    assert "query_name_parts" in Query.objects.filter(holds("name", "José")).explain()
