from itertools import combinations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from extraction.records import Document
from extraction.retrieval import MemoryIndex
from extraction.text import terms
from kbpweb.corpus import index as index_module
from kbpweb.corpus.documents import restore_document, store_documents, withdraw_document
from kbpweb.corpus.index import PostgresIndex
from kbpweb.corpus.models import Collection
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


def test_the_size_follows_every_change_to_the_corpus():
    collection = make_collection()
    first = make_document(collection, "One.", "a")
    make_document(collection, "Two.", "b")
    second = make_document(collection, "One, edited.", "a")
    sizes = [PostgresIndex(collection).size()]
    changes = withdraw_document, withdraw_document, withdraw_document, restore_document, restore_document
    for change, document in zip(changes, (first, second, second, first, second), strict=True):
        change(document)
        sizes.append(PostgresIndex(collection).size())

    assert sizes == [2, 2, 1, 1, 2, 2]


class TestCommonPhrases:
    """Of 4,000 documents, all hold "the", half "the mayor", a third "Ada Quill" and 40 "Bo Marsh"."""

    @pytest.fixture
    def index(self, monkeypatch):
        monkeypatch.setattr(index_module, "EXACT_UP_TO", 800)
        monkeypatch.setattr(index_module, "TOGETHER_EXACT_UP_TO", 800)
        parts = {1: "Over the road.", 2: "Ask the mayor.", 3: "Ada Quill spoke.", 100: "Bo Marsh spoke."}
        return index_of(*(" ".join(part for n, part in parts.items() if number % n == 0) for number in range(4_000)))

    def test_large_counts_are_estimated_while_small_ones_and_all_finding_stay_exact(self, index):
        the, mayor, ada, bo = (((terms(name),),) for name in ("the", "the mayor", "Ada Quill", "Bo Marsh"))

        large = index.count([the, mayor, ada, ada + mayor])

        assert large == pytest.approx([4_000, 2_000, 1_334, 667], rel=0.15) and large[1:] != [2_000, 1_334, 667]
        assert index.count([bo, bo + mayor, ada + bo, the + bo + ada]) == [40, 40, 14, 14]
        assert [len(found) for found in index.find([ada, ada + mayor, bo + ada])] == [1_334, 667, 14]

    def test_a_common_name_paired_with_many_values_is_counted_exactly(self, index):
        ada = (terms("Ada Quill"),)
        values = [(terms("Bo Marsh"), (f"nobody{number}",)) for number in range(50)]

        assert index.count([(ada, value) for value in values]) == [14] * 50

    def test_a_count_depends_on_nothing_asked_before(self, index, monkeypatch):
        monkeypatch.setattr(index_module, "_MOST_CANDIDATES", 1_000)
        groups = [(terms(name),) for name in ("the", "the mayor", "mayor the", "Ada Quill", "Bo Marsh", "spoke")]
        pairs = list(combinations(groups, 2))
        searches = [*pairs, *((group,) for group in groups)]
        index.find(pairs)

        for search, count in zip(searches, index.count(searches), strict=True):
            index_module._samples_of.cache_clear()
            assert [count] == PostgresIndex(Collection.objects.get()).count([search])

    def test_two_phrases_are_counted_together_more_closely_than_either_alone(self, index, monkeypatch):
        monkeypatch.setattr(index_module, "TOGETHER_EXACT_UP_TO", 2_000)
        ada, mayor = (((terms(name),),) for name in ("Ada Quill", "the mayor"))

        alone, together = index.count([ada, ada + mayor])

        assert alone != 1_334 and together == 667


def test_counts_are_remembered_until_the_corpus_changes(django_assert_num_queries):
    collection, ada = make_collection(), [((terms("Ada Quill"),),)]
    make_document(collection, "Ada Quill sang.")
    assert PostgresIndex(collection).count(ada) == [1]

    with django_assert_num_queries(1):  # The census.
        assert PostgresIndex(collection).count(ada) == [1]
    make_document(collection, "Ada Quill spoke.")

    assert PostgresIndex(collection).count(ada) == [2]
