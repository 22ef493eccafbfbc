from django.urls import reverse

from kbpweb.corpus.models import Role
from kbpweb.queries import suggesting
from tests.factories import make_collection, make_document, make_member, make_query


def test_the_most_named_are_suggested_first_and_added_with_a_click(client, run_jobs):
    collection = make_collection()
    make_document(collection, "Maria Lopez joined Halden Mills Inc. in Oslo. Mr Jones and Peter Brown stayed away.")
    make_document(collection, "Dr Maria Lopez spoke to Anna Berg. Lopez said that Halden Mills Inc. would grow.")
    make_document(collection, "Maria Lopez thanked Peter Brown.")
    make_query(collection, "Pete Brown", aliases=["Peter Brown"])
    client.force_login(make_member(collection, Role.ADMIN))
    url = reverse("queries:suggestions", args=[collection.pk])

    def suggested():
        return [(each.name.rstrip("."), each.type, each.documents) for each in client.get(url).context["names"]]

    assert "data-changing" in client.post(url, follow=True).text
    run_jobs()
    assert suggested() == [("Maria Lopez", "PER", 3), ("Halden Mills Inc", "ORG", 2), ("Anna Berg", "PER", 1)]

    client.post(url, {"add": "PER Maria Lopez"})
    assert collection.queries.count() == 2 and len(suggested()) == 2
    client.post(url, {"add": "all"})
    assert collection.queries.count() == 4 and suggested() == []


def test_a_long_document_is_sampled_by_its_first_piece(run_jobs, monkeypatch):
    monkeypatch.setattr("extraction.pieces.LONGEST_PIECE", 24)
    collection = make_collection()
    make_document(collection, "Maria Lopez spoke.\n\nPeter Brown spoke for much longer.")

    suggesting.ask_for_suggestions(collection)
    run_jobs()

    assert suggesting.Suggestions.objects.get().names == [["Maria Lopez", "PER", 1, 1]]
