import datetime

import pytest

from extraction.errors import InputError
from extraction.formats.source import SourceDocument
from extraction.records import Document
from kbpweb.corpus.documents import Stored, store_documents
from tests.factories import make_collection, make_document

pytestmark = pytest.mark.django_db


def test_text_and_details_come_back_exactly():
    collection = make_collection()
    given = Document("a\\b", "<b>😀</b>\r\n\t\\N\n\\.\n", "T\\N", datetime.date(2020, 1, 2), "https://e.example", "web")
    store_documents(collection, [SourceDocument(**vars(given), raw_offsets=[[0, 5, 9]])])

    assert collection.documents.get().record() == given
    assert collection.documents.get().raw_offsets == [[0, 5, 9]]


def test_importing_again_adds_only_what_is_new():
    collection = make_collection()
    store_documents(collection, [Document("a", "One."), Document("b", "Two.")])

    stored = store_documents(collection, [Document("a", "One."), Document("b", "Changed."), Document("c", "New.")])

    assert stored == Stored(added=1, updated=1, unchanged=1)
    assert sorted(collection.documents.values_list("external_id", "text", "is_current")) == [
        ("a", "One.", True),
        ("b", "Changed.", True),
        ("b", "Two.", False),
        ("c", "New.", True),
    ]


def test_text_that_comes_back_is_its_old_version_again():
    collection = make_collection()
    first = make_document(collection, "One.", "a")
    make_document(collection, "Two.", "a")

    assert make_document(collection, "One.", "a") == first
    assert first.index_rows.count() == 1


def test_new_details_make_no_new_version_and_missing_ones_erase_nothing():
    collection = make_collection()
    first = make_document(collection, "One.", "a", title="Title")

    again = make_document(collection, "One.", "a", date=datetime.date(2020, 1, 2))

    assert (again.pk, again.title, again.date) == (first.pk, "Title", datetime.date(2020, 1, 2))


def test_a_failure_after_several_batches_stores_nothing():
    def documents():
        yield from (Document(str(number), "Text.") for number in range(2_100))
        raise InputError("corpus.jsonl", "broken")

    collection = make_collection()
    with pytest.raises(InputError):
        store_documents(collection, documents())

    assert not collection.documents.exists()
