"""Walks every URL that exists, so that a page added later is covered without anyone remembering to."""

import re

import pytest
from django.apps import apps
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, reverse

from kbpweb.api.tokens import make_token
from kbpweb.corpus.models import Role
from kbpweb.learning.models import Retraining
from kbpweb.review.judging import judge
from kbpweb.review.models import Batch
from tests.factories import make_collection, make_document, make_fill, make_member, make_query

SECRET = "Zanzibar"
THEIRS = 9_000_000  # The id of the private collection, and of one row of each kind in it.
METHODS = ("get", "post", "put", "delete")
ROUTES = sorted(
    {simplify_regex(route) for _, route, _, _ in extract_views_from_urlpatterns(get_resolver().url_patterns)}
)
MODELS = [model for model in apps.get_models() if model.__module__.startswith("kbpweb.")]


def address(route, collection_id=THEIRS):
    route = re.sub(r"<int:collection_id>", str(collection_id), route)
    return re.sub(r"<[^>]+>", str(THEIRS), route)


def private_rows():
    return {model: row for model in MODELS for row in model.objects.filter(pk=THEIRS).values()}


@pytest.fixture
def outsider(db):
    """The admin of another collection, who is signed in and has a token. Made before the private collection."""
    own = make_collection()
    user = make_member(own, Role.ADMIN)
    client = Client(headers={"Authorization": f"Bearer {make_token(user, 'mine')}"})
    client.force_login(user)
    client.collection = own
    return client


@pytest.fixture
def member(outsider):
    """The admin of the private collection."""
    with connection.cursor() as cursor:
        for model in MODELS:
            table = [model._meta.db_table, model._meta.pk.column]
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s, false)", [*table, THEIRS])
    collection = make_collection(SECRET)
    user = make_member(collection, Role.ADMIN)
    make_document(collection, SECRET, title=SECRET)
    judge(make_fill(make_query(collection, SECRET), value=SECRET), user, "correct")
    collection.imports.create(names=[SECRET])
    collection.runs.create(error=SECRET)
    Batch.objects.create(collection=collection, description=SECRET)
    version = collection.model_versions.create(system="default", number=THEIRS, weights={})
    counts = dict.fromkeys(["last_judgment", "correct", "wrong", "entities"], 1)
    Retraining.objects.create(version=version, verdicts={}, went_live=False, **counts)
    client = Client(headers={"Authorization": f"Bearer {make_token(user, SECRET)}"})
    client.force_login(user)
    yield client
    # Sequences do not roll back, and the next outsider must not be given these ids.
    with connection.cursor() as cursor:
        for model in MODELS:
            table = [model._meta.db_table, model._meta.pk.column]
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*table, THEIRS + 1000])


def test_the_walk_reaches_the_private_data_for_a_member(member):
    pages = [member.get(address(route)) for route in ROUTES if "collection_id" in route]

    assert sum(SECRET.encode() in page.getvalue() for page in pages) > 25
    assert max(page.status_code for page in pages) < 500


def test_an_anonymous_visitor_gets_only_the_sign_in_pages_and_the_health_check(client, member):
    def is_turned_away(response):
        if response.status_code == 302:
            return response.url.partition("?")[0] in (reverse("accounts:login"), reverse("admin:login"))
        return response.status_code in (401, 404, 405)

    open_to_all = {
        route for route in ROUTES for method in METHODS if not is_turned_away(getattr(client, method)(address(route)))
    }

    assert open_to_all - {reverse("admin:login")} == {reverse("accounts:login"), reverse("health")}


def test_a_member_of_another_collection_cannot_tell_that_this_one_exists(outsider, member):
    for route in ROUTES:
        if "collection_id" in route:
            statuses = {getattr(outsider, method)(address(route)).status_code for method in METHODS}
            absent = {getattr(outsider, method)(address(route, THEIRS - 1)).status_code for method in METHODS}
            assert statuses == absent, route
            # The API checks a body's shape first. tests/kbpweb/api sends it well-formed ones.
            assert statuses - {405} <= ({400, 404, 422} if route.startswith("/api/") else {404}), route


def test_private_ids_are_no_use_under_a_collection_of_ones_own(outsider, member):
    before = private_rows()
    # Ids that travel in a query string or a form.
    given = dict.fromkeys(["fill", "fill_id", "query", "query_id", "document", "judgment", "run", "batch"], THEIRS)
    given["verdict"] = "wrong"
    for route in sorted(set(ROUTES) - {reverse("accounts:logout"), reverse("health")}):
        path = address(route, outsider.collection.pk)
        with transaction.atomic():  # Rolled back, since some of these succeed, and one deletes the collection.
            responses = [outsider.get(path, given), outsider.post(path, given)]
            for response in responses:
                assert SECRET.encode() not in response.getvalue(), route
                assert response.status_code < 500, route
                if str(THEIRS) in path and not route.startswith("/admin/"):
                    assert response.status_code in (400, 404, 405, 422), route
            if responses[1].status_code < 400 and not route.startswith("/admin/"):
                assert private_rows().items() >= before.items(), route
            transaction.set_rollback(True)

    assert outsider.get(outsider.collection.get_absolute_url()).status_code == 200
