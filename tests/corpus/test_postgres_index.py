import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from extraction.records import Document
from extraction.retrieval import MemoryIndex
from extraction.text import terms
from kbpweb.corpus.documents import store_documents, withdraw_document
from kbpweb.corpus.index import PostgresIndex
from tests.factories import make_collection, make_document

pytestmark = pytest.mark.django_db

WORDS = ["ada", "Ada", "Quill", "the", "Zoë", "zoe", "U.S.", "US", "states", "O'Neil", "½", "⑴", "ŉ", "名前", "x" * 150]
JOINTS = [" ", " ", " ", ". ", "/", "-", "; ", "\n\n", "\r\n", "\\", "'", " <-> ", " & ", ":1 ", " #1 ", "😀"]
pieces = st.tuples(st.sampled_from(WORDS), st.sampled_from(JOINTS)).map("".join)
texts = st.lists(pieces, max_size=30).map("".join) | st.text(st.characters(codec="utf-8", exclude_characters="\0"))
phrases = st.lists(pieces, max_size=3).map("".join).map(terms)
groups = st.lists(phrases, max_size=3).map(tuple)


def index_of(*texts):
    collection = make_collection()
    store_documents(collection, [Document(f"d{number}", text) for number, text in enumerate(texts)])
    return PostgresIndex(collection)


def find(index, *names):
    return index.find([tuple((terms(name),) for name in names)])[0]


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(texts, max_size=6), st.lists(st.lists(groups, min_size=1, max_size=2).map(tuple), max_size=12))
def test_it_finds_what_the_memory_index_finds(texts, searches):
    searches += [((terms(text)[start : start + 2],),) for text in texts for start in range(3)]
    postgres = index_of(*texts)
    memory = MemoryIndex(Document(f"d{number}", text) for number, text in enumerate(texts))

    assert postgres.find(searches) == memory.find(searches)
    assert postgres.count(searches) == memory.count(searches)
    assert postgres.size() == memory.size()


def test_a_name_is_found_through_punctuation_case_and_accents_but_not_across_sentences():
    index = index_of("Merkel/Zoë Quill.Then", "<ZOE QUILL>", "They thanked Zoe; Quill left.", "Quill, Zoe")

    assert find(index, "Zoe Quill") == ["d0", "d1"]


@pytest.mark.parametrize(
    "filler",
    [
        "Ada said so again. " * 6_000,
        "ada " * 20_000,
        " ".join(f"{number:x>100}" for number in range(12_000)) + " ",
    ],
    ids=["many sentences", "one word without a break", "over a megabyte of distinct words"],
)
def test_names_at_both_ends_of_a_long_document_are_found(filler):
    index = index_of(f"Bo Marsh {filler}Ada Quill")

    assert find(index, "Ada Quill") == find(index, "Bo Marsh", "Ada Quill") == ["d0"]


def test_a_long_phrase_is_found_wherever_an_unbroken_text_is_cut():
    words = [f"w{number}" for number in range(700)]
    searches = [((tuple(words[start : start + 128]),),) for start in range(700 - 127)]

    assert set(index_of(" ".join(words)).count(searches)) == {1}


def test_other_collections_old_versions_and_withdrawn_documents_are_not_found():
    index_of("Ada Quill")
    collection = make_collection()
    make_document(collection, "Ada Quill", "edited")
    make_document(collection, "Bo Marsh", "edited")
    withdraw_document(make_document(collection, "Ada Quill", "withdrawn"))
    index = PostgresIndex(collection)

    assert (find(index, "Ada Quill"), find(index, "Bo Marsh"), index.size()) == ([], ["edited"], 1)
