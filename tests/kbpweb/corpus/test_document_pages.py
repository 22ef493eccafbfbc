import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from kbpweb.corpus import importing
from kbpweb.corpus.models import Collection, ImportPart, Role
from tests.factories import make_collection, make_document, make_member, make_user
from tests.sample_files import make_pdf

pytestmark = pytest.mark.django_db


@pytest.fixture
def collection(collection, client):
    client.force_login(make_member(collection, Role.ADMIN))
    return collection


@pytest.fixture
def upload(client, collection, run_jobs):
    def upload(**files):
        files = [SimpleUploadedFile(name.replace("_", "."), data) for name, data in files.items()]
        report = client.post(reverse("corpus:documents", args=[collection.pk]), {"files": files}).url
        assert "data-changing" in client.get(report).text
        run_jobs()
        return client.get(report)

    return upload


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return data.getvalue()


def ids(collection):
    return sorted(collection.documents.values_list("external_id", flat=True))


def test_whoever_creates_a_collection_is_its_admin(client):
    user = make_user()
    client.force_login(user)

    page = client.post(reverse("corpus:new"), {"name": "<b>Mills</b>"}, follow=True)

    assert "&lt;b&gt;Mills" in page.text and "First, add documents" in page.text
    assert Collection.objects.get().memberships.get(user=user).role == Role.ADMIN


def test_the_report_names_scanned_pages_while_their_file_goes_in(upload, collection):
    page = upload(mixed_pdf=make_pdf(["Ada Quill is a chemist."], [], pictured={2}))

    assert "<td>mixed.pdf: page 2 of 2, probably scanned" in page.text
    assert ids(collection) == ["mixed"]


def test_the_report_names_each_unreadable_file_while_the_rest_goes_in(upload, collection):
    page = upload(
        one_txt=b"One.",
        more_zip=zipped(two_txt="Two.", scan_pdf="not a PDF"),
        bad_jsonl=b'{"id": "three", "text": "Three."}\n{oops',
    )

    assert ids(collection) == ["one", "two"]
    assert "more.zip/scan.pdf: " in page.text and "bad.jsonl, line 2: " in page.text
    assert "data-changing" not in page.text
    assert not ImportPart.objects.exists()


def test_two_texts_under_one_id_do_not_hide_each_other(upload, collection):
    page = upload(a_jsonl=b'{"id": "1", "text": "One."}', b_jsonl=b'{"id": "1", "text": "Another."}')

    assert [document.text for document in collection.documents.all()] == ["One."]
    assert "belongs to another text in a.jsonl" in page.text


def test_an_upload_in_several_parts_is_put_together_again(upload, collection, monkeypatch):
    monkeypatch.setattr(importing, "_PART_BYTES", 7)

    upload(a_txt="Zoë Quill is a chemist in Łódź.".encode(), b_txt=b"Bo Marsh is a pilot.")

    assert collection.documents.get(external_id="a").text == "Zoë Quill is a chemist in Łódź."


def test_an_upload_without_files_says_so(client, collection):
    page = client.post(reverse("corpus:documents", args=[collection.pk]))

    assert page.status_code == 400 and "This field is required" in page.text


def test_a_search_for_a_very_common_phrase_stops_early_and_says_so(client, collection, monkeypatch):
    monkeypatch.setattr("kbpweb.corpus.views.documents._MOST_PASSAGES", 2)
    for text in "Of the sea.", "Of the sky.", "Of the land.":
        make_document(collection, text)

    common, rare = (client.get(reverse("corpus:documents", args=[collection.pk]), {"q": q}) for q in ("of the", "sea"))

    assert len(common.context["documents"]) == 2 and "only some" in common.text and "only some" not in rare.text


def test_documents_are_searched_by_phrase_title_and_id(client, collection):
    make_document(collection, "Zoë Quill is a chemist.", "first")
    make_document(collection, "Quill met Zoë.", "second", title="A meeting")

    def found(search):
        page = client.get(reverse("corpus:documents", args=[collection.pk]), {"q": search})
        return [document.external_id for document in page.context["documents"]]

    assert (found("zoe quill"), found("meeting"), found("firs"), found("'\\\0 & !")) == (
        ["first"],
        ["second"],
        ["first"],
        [],
    )


def test_a_documents_markup_and_address_stay_text(client, collection):
    document = make_document(collection, "<script>alert(1)</script>", url="javascript:alert(1)")

    page = client.get(reverse("review:document", args=[collection.pk, document.pk])).text

    assert "&lt;script&gt;" in page and 'href="javascript' not in page


def test_a_document_that_was_taken_out_can_be_put_back(client, collection):
    document = make_document(collection)

    for action, current in ("withdraw", []), ("restore", [document]):
        client.post(reverse(f"corpus:{action}", args=[collection.pk, document.pk]))
        assert list(collection.documents.filter(is_current=True)) == current


@pytest.mark.parametrize("typed", ["nunez", "resume"])
def test_the_search_ignores_the_accents_of_titles_and_ids(client, collection, typed):
    document = make_document(collection, external_id="résumé-1", title="Núñez resigns")
    make_document(collection)

    page = client.get(reverse("corpus:documents", args=[collection.pk]), {"q": typed})

    assert list(page.context["documents"]) == [document]


def test_a_replaced_text_says_so_and_links_to_the_current_one(client, collection):
    old, new = (make_document(collection, text, "story") for text in ("A draft.", "The final text."))

    page = client.get(reverse("review:document", args=[collection.pk, old.pk])).text

    assert "This text was replaced" in page and "Put this text back" in page
    assert f'{reverse("review:document", args=[collection.pk, new.pk])}">current version' in page


def test_a_document_that_was_taken_out_can_be_found_again_until_it_is_put_back(client, collection):
    for external_id in ("replaced", "out"):
        make_document(collection, "A first text.", external_id)
        latest = make_document(collection, "A second text.", external_id)
    make_document(make_collection(), external_id="out")
    listed = reverse("corpus:withdrawn", args=[collection.pk])

    client.post(reverse("corpus:withdraw", args=[collection.pk, latest.pk]))
    assert listed in client.get(reverse("corpus:documents", args=[collection.pk])).text
    assert list(client.get(listed).context["page"]) == [latest]

    client.post(reverse("corpus:restore", args=[collection.pk, latest.pk]))
    assert list(client.get(listed).context["page"]) == []
