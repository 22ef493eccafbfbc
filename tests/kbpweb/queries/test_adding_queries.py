import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from extraction.errors import InputError
from extraction.records import Query, Span
from extraction.slots import Kind
from kbpweb.corpus.documents import Stored
from kbpweb.corpus.models import Draft, Role
from kbpweb.queries.adding import add_queries
from kbpweb.review.judging import judge
from tests.factories import make_collection, make_fill, make_member, make_query, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def collection(collection, client):
    client.force_login(make_member(collection, Role.ADMIN))
    return collection


def names(collection):
    return sorted(collection.queries.values_list("name", "type"))


def test_a_query_comes_back_as_it_was_given(collection):
    given = Query("Q1", "Ada Quill", Kind.PER, ("Ada Q.",), "doc", Span(0, 9), "E1", frozenset({"per:age"}))

    add_queries(collection, [given])

    assert collection.queries.get().record() == given
    assert add_queries(collection, [given]) == Stored(unchanged=1)


def test_adding_a_list_again_keeps_aliases_that_were_typed_since(collection):
    make_query(collection, external_id="Q1", aliases=["Typed"])

    stored = add_queries(collection, [Query("Q1", "Ada Quill", Kind.PER, ("Listed",))])

    assert stored == Stored(updated=1) and collection.queries.get().aliases == ["Typed", "Listed"]


def test_a_name_without_an_id_is_the_query_of_that_name_but_namesakes_with_ids_stay_apart(collection):
    make_query(collection, external_id="Q1")

    assert add_queries(collection, [Query("", "ada quill", Kind.PER)]) == Stored(unchanged=1)
    assert add_queries(collection, [Query("Q2", "Ada Quill", Kind.PER), Query("", "Ada Quill", Kind.ORG)]).added == 2


def test_an_id_cannot_pass_to_another_entity(collection):
    make_query(collection, external_id="1")

    with pytest.raises(InputError, match="belongs to Ada Quill"):
        add_queries(collection, [Query("2", "Halden Mills", Kind.ORG), Query("1", "Bo Marsh", Kind.PER)])

    assert names(collection) == [("Ada Quill", "PER")]


def test_a_typed_name_is_added_at_once(client, collection):
    url = reverse("queries:list", args=[collection.pk])

    page = client.post(url, {"name": " <i>Ada</i>  Quill ", "type": "PER"}, follow=True)

    assert names(collection) == [("<i>Ada</i> Quill", "PER")] and "<i>" not in page.text
    assert client.post(url, {"name": "?!", "type": "PER"}).status_code == 400


@pytest.mark.parametrize("pasted", [False, True])
def test_a_list_is_previewed_and_then_stored_once(client, collection, pasted):
    url = reverse("queries:add", args=[collection.pk])
    table = SimpleUploadedFile("list.csv", b"\xef\xbb\xbfName;Type\r\nAda Quill;Person\r\nHalden Mills;ORG\r\n")
    data = {"names": "Ada Quill\r\nHalden Mills, organisation", "type": "PER"} if pasted else {"file": table}

    preview = client.post(url, data)
    assert "Halden Mills" in preview.text and names(collection) == []

    confirmation = {"draft": preview.context["draft"].pk}
    assert "2 added" in client.post(url, confirmation, follow=True).text
    assert names(collection) == [("Ada Quill", "PER"), ("Halden Mills", "ORG")]
    assert "imported already" in client.post(url, confirmation).text


@pytest.mark.parametrize(("length", "stored"), [(300, 2), (301, 0)])
def test_a_name_has_the_same_limit_whether_typed_or_in_a_file(client, collection, length, stored):
    url = reverse("queries:add", args=[collection.pk])
    client.post(reverse("queries:list", args=[collection.pk]), {"name": "a" * length, "type": "PER"})
    preview = client.post(url, {"file": SimpleUploadedFile("list.csv", b"name,type\n" + b"b" * length + b",PER")})
    if draft := preview.context.get("draft"):
        client.post(url, {"draft": draft.pk})

    assert [len(name) for name, _ in names(collection)] == [length] * stored


def test_a_table_with_one_bad_row_names_it_and_stores_nothing(client, collection):
    table = SimpleUploadedFile("list.csv", b"name,type\nAda Quill,PER\nOslo,city\n")

    page = client.post(reverse("queries:add", args=[collection.pk]), {"file": table})

    assert page.status_code == 400 and "list.csv, line 3: " in page.text
    assert names(collection) == [] and not Draft.objects.exists()


def test_aliases_and_ignored_slots_are_edited(client, collection):
    query = make_query(collection)
    data = {"aliases": "Quill, Ada\r\n\r\nAda Quill\r\n A.  Quill ", "ignore": ["per:age"]}

    client.post(reverse("queries:edit", args=[collection.pk, query.pk]), data)

    query.refresh_from_db()
    assert (query.aliases, query.ignore) == (["Quill, Ada", "A. Quill"], ["per:age"])


def test_a_query_with_judgments_cannot_be_deleted(client, collection):
    judged, unjudged = make_query(collection, "Ada Quill"), make_query(collection, "Bo Marsh")
    judge(make_fill(judged), make_user(), "wrong")
    make_fill(unjudged)

    for query in judged, unjudged:
        client.post(reverse("queries:delete", args=[collection.pk, query.pk]))

    assert names(collection) == [("Ada Quill", "PER")]


def test_the_django_admin_adds_searches_edits_and_deletes_queries(admin_client):
    collection = make_collection()
    data = {"collection": collection.pk, "name": "Ada Quill", "type": "PER", "aliases": "The Doctor\r\nQuill, A."}
    add = reverse("admin:queries_query_add")
    admin_client.post(add, data)
    query = collection.queries.get()
    assert (query.external_id, query.aliases) == ("PER_Ada_Quill", ["The Doctor", "Quill, A."])
    assert "already exists" in admin_client.post(add, data).text

    make_query(collection, "Bo Marsh")
    page = admin_client.get(reverse("admin:queries_query_changelist"), {"q": "doctor", "type__exact": "PER"})
    assert list(page.context["cl"].result_list) == [query]

    admin_client.post(reverse("admin:queries_query_change", args=[query.pk]), {"aliases": "Ada"})
    assert collection.queries.get(pk=query.pk).aliases == ["Ada"]
    make_fill(query)
    admin_client.post(reverse("admin:queries_query_delete", args=[query.pk]), {"post": "yes"})
    assert names(collection) == [("Bo Marsh", "PER")]


def test_a_typed_name_takes_the_id_that_a_later_list_gives_it(collection):
    add_queries(collection, [Query("", "Ada Quill", Kind.PER)])
    typed = collection.queries.get()

    stored = add_queries(collection, [Query("Q1", "Ada Quill", Kind.PER), Query("Q2", "Ada Quill", Kind.PER)])

    assert stored == Stored(added=1, updated=1) and collection.queries.get(external_id="Q1") == typed


@pytest.mark.parametrize("typed", ["nunez", "pepe", "Jósé"])
def test_the_search_ignores_accents(client, collection, typed):
    query = make_query(collection, "Jose Núñez", aliases=["Pépé"])
    make_query(collection)

    assert list(client.get(reverse("queries:list", args=[collection.pk]), {"q": typed}).context["page"]) == [query]
