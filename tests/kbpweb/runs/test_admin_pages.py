import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext

from kbpweb.corpus.models import Collection, Role
from kbpweb.review.judging import judge
from tests.factories import make_document, make_fill, make_member, make_query, make_user


@pytest.fixture
def fill(client, collection):
    client.force_login(make_user(is_staff=True, is_superuser=True))
    return make_fill(make_query(collection, "José Núñez"))


@pytest.fixture(params=["collection", "query"])
def deletion(request, fill):
    row = getattr(fill, request.param)
    return f"/admin/{row._meta.app_label}/{request.param}/{row.pk}/delete/"


def page_and_cost(client, address):
    with CaptureQueriesContext(connection) as queries:
        return client.get(address).text, len(queries)


def test_a_deletion_counts_its_fills_without_reading_them(client, fill, deletion, run_jobs):
    _, cost = page_and_cost(client, deletion)
    for value in "poet", "cook":
        make_fill(fill.query, value=value)
    page, later_cost = page_and_cost(client, deletion)

    assert ("Fills: 3" in page, "poet" in page, later_cost) == (True, False, cost)
    client.post(deletion, {"post": "yes"})
    run_jobs()
    assert not type(fill).objects.exists()


def test_judgments_stop_a_deletion(client, fill, deletion):
    judge(fill, make_user(), "correct")

    assert "Its judgments" in client.post(deletion, {"post": "yes"}).text
    assert type(fill).objects.count() == 1


def test_deleting_a_collection_needs_leave_to_delete_its_queries(client, collection, fill):
    user = make_member(collection, Role.ADMIN, is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="delete_collection"))
    client.force_login(user)

    response = client.post(f"/admin/corpus/collection/{collection.pk}/delete/", {"post": "yes"})

    assert (response.status_code, Collection.objects.count()) == (403, 1)


@pytest.mark.parametrize("page", ["runs/fill", "queries/query"])
def test_search_ignores_accents(client, collection, fill, page):
    make_fill(make_query(collection, "Jose Silva"))
    expected = {"josé": 2, "nunez jose": 1, '"jose nunez"': 1, '"nunez jose"': 0}

    assert {q: client.get(f"/admin/{page}/", {"q": q}).context["cl"].result_count for q in expected} == expected


def test_a_reviewer_is_kept_by_their_judgments_and_another_user_can_go(client, collection, fill):
    reviewer, other = make_member(collection), make_member(collection)
    judge(fill, reviewer, "correct")

    assert "Its judgments" in client.post(f"/admin/accounts/user/{reviewer.pk}/delete/", {"post": "yes"}).text
    client.post(f"/admin/accounts/user/{other.pk}/delete/", {"post": "yes"})
    assert [member.user for member in collection.memberships.all()] == [reviewer]


def test_the_list_of_fills_asks_no_more_for_more_rows(client, collection, fill):
    _, cost = page_and_cost(client, "/admin/runs/fill/")
    make_fill(make_query(collection, "Bo Lund"))

    page, later_cost = page_and_cost(client, "/admin/runs/fill/")

    assert ("Bo Lund" in page, later_cost) == (True, cost)


def test_the_search_for_documents_ignores_accents(client, collection, fill):
    make_document(collection, title="Núñez resigns")

    assert client.get("/admin/corpus/document/", {"q": "nunez"}).context["cl"].result_count == 1


def test_a_collections_form_names_its_members_and_no_other_users(client, collection, fill):
    make_member(collection, username="insider")
    make_user("outsider")

    page = client.get(f"/admin/corpus/collection/{collection.pk}/change/").text

    assert ("insider" in page, "outsider" in page) == (True, False)
