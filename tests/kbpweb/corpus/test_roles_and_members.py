import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from kbpweb.accounts.models import User
from kbpweb.corpus import urls as corpus_urls
from kbpweb.corpus.models import Role
from kbpweb.queries import urls as query_urls
from kbpweb.runs import urls as run_urls
from kbpweb.runs.models import Run
from tests.factories import PASSWORD, make_collection, make_document, make_fill, make_member, make_query, make_user

pytestmark = pytest.mark.django_db

VIEWER, REVIEWER, ADMIN = Role
# The least role that may GET and POST.
NEEDED = {
    "corpus:edit": (ADMIN, ADMIN),
    "corpus:delete": (ADMIN, ADMIN),
    "corpus:documents": (VIEWER, ADMIN),
    "corpus:withdrawn": (VIEWER, VIEWER),
    "corpus:withdraw": (ADMIN, ADMIN),
    "corpus:restore": (ADMIN, ADMIN),
    "corpus:import": (VIEWER, VIEWER),
    "corpus:members": (VIEWER, ADMIN),
    "corpus:new_user": (ADMIN, ADMIN),
    "corpus:change_member": (ADMIN, ADMIN),
    "queries:list": (VIEWER, ADMIN),
    "queries:add": (ADMIN, ADMIN),
    "queries:suggestions": (ADMIN, ADMIN),
    "queries:edit": (REVIEWER, REVIEWER),
    "queries:delete": (ADMIN, ADMIN),
    "runs:overview": (VIEWER, VIEWER),
    "runs:list": (VIEWER, ADMIN),
    "runs:run": (VIEWER, VIEWER),
    "runs:cancel": (ADMIN, ADMIN),
    "runs:retry": (ADMIN, ADMIN),
    "runs:import_responses": (ADMIN, ADMIN),
    "runs:remove_pipeline": (ADMIN, ADMIN),
    "runs:import_facts": (ADMIN, ADMIN),
}
ROUTES = {
    f"{urls.app_name}:{route.name}": list(route.pattern.converters)
    for urls in (corpus_urls, query_urls, run_urls)
    for route in urls.urlpatterns[-1].url_patterns
}


def rows_of(collection):
    return {
        "document_id": make_document(collection).pk,
        "import_id": collection.imports.create(names=["a.txt"]).pk,
        "membership_id": make_member(collection).memberships.get().pk,
        "query_id": make_query(collection).pk,
        "run_id": Run.objects.create(collection=collection).pk,
    }


def url_of(name, collection, rows):
    return reverse(name, args=[collection.pk, *(rows[key] for key in ROUTES[name])])


@pytest.mark.parametrize("name", ROUTES)
def test_each_page_needs_its_role(client, name):
    collection = make_collection()
    url = url_of(name, collection, rows_of(collection))
    assert client.get(url).url.startswith(reverse("accounts:login"))
    client.force_login(make_member(make_collection(), ADMIN))
    assert client.get(url).status_code == client.post(url).status_code == 404

    for role in Role:
        user = make_member(collection, role)
        user.user_permissions.add(Permission.objects.get(codename="add_user"))
        client.force_login(user)
        for request, needed in zip((client.get, client.post), NEEDED[name], strict=True):
            assert request(url).status_code in ((200, 302, 400, 405) if role.covers(needed) else (403,))


@pytest.mark.parametrize("name", [name for name, keys in ROUTES.items() if keys])
def test_a_row_of_another_collection_cannot_be_reached_through_ones_own(client, name):
    own = make_collection()
    client.force_login(make_member(own, ADMIN))

    assert client.post(url_of(name, own, rows_of(make_collection()))).status_code == 404


def test_people_see_only_their_own_collections(client):
    own, other = make_collection("Own"), make_collection("Other")
    client.force_login(make_member(own))
    assert list(client.get("/").context["collections"]) == [own]

    client.force_login(make_user(is_superuser=True))
    assert list(client.get("/").context["collections"]) == [other, own]


def test_an_admin_adds_promotes_and_removes_a_member(client):
    collection, user = make_collection(), make_user("bo")
    client.force_login(make_member(collection, ADMIN))

    client.post(reverse("corpus:members", args=[collection.pk]), {"user": "bo", "role": "viewer"})
    assert user.memberships.get().role == VIEWER
    change = reverse("corpus:change_member", args=[collection.pk, user.memberships.get().pk])
    client.post(change, {"role": "reviewer"})
    assert user.memberships.get().role == REVIEWER
    client.post(change, {"remove": ""})
    assert not user.memberships.exists()


def test_the_only_admin_cannot_step_down(client):
    collection = make_collection()
    client.force_login(user := make_member(collection, ADMIN))
    change = reverse("corpus:change_member", args=[collection.pk, user.memberships.get().pk])
    add = reverse("corpus:members", args=[collection.pk])

    for url, data in (change, {"remove": ""}), (change, {"role": "viewer"}), (add, {"user": user, "role": "viewer"}):
        assert "is the only admin" in client.post(url, data, follow=True).text
    assert user.memberships.get().role == ADMIN


def test_only_an_administrator_of_the_installation_creates_accounts(client):
    collection = make_collection()
    url = reverse("corpus:new_user", args=[collection.pk])
    data = {"username": "bo", "password1": PASSWORD, "password2": PASSWORD, "role": "reviewer"}
    client.force_login(make_member(collection, ADMIN))
    assert client.post(url, data).status_code == 403

    client.force_login(make_user(is_superuser=True))
    client.post(url, data)

    user = User.objects.get(username="bo")
    assert user.check_password(PASSWORD) and not user.is_staff and user.memberships.get().role == REVIEWER


@pytest.mark.parametrize("model", ["corpus_collection", "corpus_document", "queries_query", "runs_fill"])
def test_staff_see_only_their_own_collections_in_the_django_admin(client, model):
    own, other = make_collection("Own"), make_collection("Secret")
    make_fill(make_query(own))
    make_fill(make_query(other))
    staff = make_member(own, ADMIN, is_staff=True)
    other.memberships.create(user=staff, role=VIEWER)
    staff.user_permissions.set(Permission.objects.all())
    client.force_login(staff)

    page = client.get(reverse(f"admin:{model}_changelist"), {"q": ""})

    assert page.context["cl"].result_count == 1 and "Secret" not in page.text
