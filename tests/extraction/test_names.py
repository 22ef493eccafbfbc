import pytest

from extraction.names import expansions, same_name, shortens_person
from extraction.records import Query
from extraction.slots import SLOTS, Kind, find_slot, slots_of


def phrases(name, kind, aliases=()):
    return {" ".join(phrase) for phrase in expansions(Query("q", name, kind, aliases))}


def test_a_person_is_retrieved_by_short_forms_but_not_by_a_bare_surname():
    assert phrases('Dr. Marit "Mitzi" Anne Olvane', Kind.PER) == {
        "dr marit mitzi anne olvane",
        "marit anne olvane",
        "marit olvane",
        "marit a olvane",
        "mitzi olvane",
    }


def test_an_organisation_is_retrieved_without_its_suffix_and_by_its_aliases():
    assert phrases("The Brandt & Holm Co.", Kind.ORG, ("B.H.C.",)) == {
        "the brandt holm co",
        "brandt holm",
        "the brandt and holm co",
        "bhc",
    }


def test_a_name_that_is_a_common_word_keeps_its_article():
    assert phrases("The Who", Kind.ORG) == {"the who"}


def test_a_name_written_surname_first_finds_the_usual_order():
    assert "marit olvane" in phrases("Olvane, Marit", Kind.PER)


@pytest.mark.parametrize(
    ("short", "full", "expected"),
    [
        ("J. Smith", "John Paul Smith", True),
        ("Chris Lind", "Christopher Lind", True),
        ("Daniel Lind", "Daniela Lind", False),
        ("George W. Bush", "George Herbert Bush", False),
        ("John Smith Jr.", "John Smith", False),
    ],
)
def test_a_short_form_adds_nothing(short, full, expected):
    assert shortens_person(short, full) is expected


@pytest.mark.parametrize(
    ("a", "b", "kind", "expected"),
    [
        ("Ana Kowalski", "Ana Kowalsky", Kind.PER, True),
        ("Maria Lopez", "Mario Lopez", Kind.PER, False),
        ("John Smith", "John Smith Jr.", Kind.PER, False),
        ("Harvard", "Harvard University", Kind.ORG, True),
        ("NRC", "Northern Rail Council", Kind.ORG, True),
        ("Bank of Austria", "Bank of Australia", Kind.ORG, False),
        ("Studio 54", "Studio 55", Kind.ORG, False),
    ],
)
def test_similar_names_are_one_entity_only_when_safe(a, b, kind, expected):
    assert same_name(a, b, kind) is expected


def test_the_slots_are_those_of_2013():
    assert (len(slots_of("PER")), len(slots_of("ORG"))) == (25, 16)
    assert sum(slot.single for slot in SLOTS.values()) == 18


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("org:founded", "org:date_founded"),
        ("org:top_members/employees", "org:top_members_employees"),
        ("org:top_members,employees", "org:top_members_employees"),
        ("per:member_of", "per:employee_or_member_of"),
    ],
)
def test_earlier_spellings_of_slots_are_understood(old, new):
    assert find_slot(old).name == new
