import pytest

from extraction.records import Document, Query
from extraction.retrieval import MemoryIndex, retrieve
from extraction.slots import Kind


def is_found(name, text):
    return bool(retrieve(MemoryIndex([Document("d", text)]), [Query("q", name, Kind.PER)]))


@pytest.mark.parametrize(
    "text",
    [
        "ÁNGELA MERKEL spoke.",
        "A\u0301ngela\nMerkel's plan",
        "<Angela Merkel>",
        "Macron/Angela Merkel.Then",
        "the Angela Merkel-led cabinet",
    ],
)
def test_a_name_is_found_whatever_its_case_accents_and_punctuation(text):
    assert is_found("Ángela Merkel", text)


@pytest.mark.parametrize("text", ["Merkel spoke.", "He met Angela. Merkel was away.", "Angela\n\nMerkel"])
def test_a_bare_surname_or_a_name_split_across_sentences_is_not(text):
    assert not is_found("Angela Merkel", text)


def test_a_search_needs_a_phrase_from_every_group():
    index = MemoryIndex([Document("a", "Ann Lee of Oslo"), Document("b", "Ann Lee"), Document("c", "Oslo and Bergen")])
    ann, city = (("ann", "lee"),), (("oslo",), ("bergen",))

    assert index.find([(ann, city)]) == [["a"]]
    assert index.count([(ann,), (city,), (((),),)]) == [2, 2, 0]
