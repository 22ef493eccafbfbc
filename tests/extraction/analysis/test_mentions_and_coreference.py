import datetime

import pytest

from extraction.analysis.paths import Paths


def kinds(analysis):
    return {mention.value: mention.kind for sentence in analysis.sentences for mention in sentence.mentions}


def queried(analysis):
    return [mention.text for sentence in analysis.sentences for mention in sentence.mentions if mention.is_queried]


def test_values_are_typed(analysed):
    text = (
        "Marit Olvane, 51, a Norwegian Lutheran and former deputy prime minister, died of lung cancer on Monday in "
        "Austin, Texas, United States. She had been charged with wire fraud, according to www.example.org."
    )

    assert (
        kinds(analysed(text, date=datetime.date(2019, 5, 16))).items()
        >= {
            "Marit Olvane": "PER",
            "51": "NUMBER",
            "Norwegian": "NATIONALITY",
            "Lutheran": "RELIGION",
            "deputy prime minister": "TITLE",
            "lung cancer": "CAUSE",
            "2019-05-13": "DATE",
            "Austin": "CITY",
            "Texas": "STATE",
            "United States": "COUNTRY",
            "wire fraud": "CHARGE",
            "www.example.org": "URL",
        }.items()
    )


@pytest.mark.parametrize(("text", "kind"), [("Atlanta, Georgia", "STATE"), ("Tbilisi, Georgia", "COUNTRY")])
def test_a_place_is_typed_by_its_company(analysed, text, kind):
    assert kinds(analysed(f"She was born in {text}."))["Georgia"] == kind


def test_a_surname_that_is_also_a_title_stays_a_name(analysed):
    assert "TITLE" not in kinds(analysed("Stephen King met Tim Cook at Burger King.")).values()


def test_surnames_and_pronouns_follow_the_person_the_text_is_about(analysed):
    text = "Anders Holm opened the mill with his brother Peter Holm. Holm later sold it. He now lives in Oslo."

    assert queried(analysed(text, people=["Anders Holm"])) == ["Anders Holm", "his", "Holm", "He"]
    assert queried(analysed(text, people=["Peter Holm"])) == ["Peter Holm"]


def test_a_surname_does_not_count_where_it_names_a_relative(analysed):
    text = "Anders Holm resigned on Friday. Mrs. Holm said that she was relieved."

    assert queried(analysed(text, people=["Anders Holm"])) == ["Anders Holm"]


@pytest.mark.parametrize("text", ["Holm resigned on Friday.", "Anders Holm Jr. resigned. Holm was 40."])
def test_a_surname_does_not_count_where_the_person_is_not_named(analysed, text):
    assert queried(analysed(text, people=["Anders Holm"])) == []


def test_a_name_inside_a_longer_name_is_not_the_person(analysed):
    assert queried(analysed("The Anders Holm Memorial Foundation is based in Oslo.", people=["Anders Holm"])) == []


def test_an_organisation_is_followed_through_acronym_pronoun_and_description(analysed):
    text = "Northern Rail Freight Ltd. cut its fares. The company employs 300 people. NRF declined to comment."

    assert queried(analysed(text, organisations=["Northern Rail Freight"])) == [
        "Northern Rail Freight Ltd.",
        "its",
        "The company",
        "NRF",
    ]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("Anna Holm works for Nokia.", "<subj work >for"),
        ("Anna Holm, who works for Nokia, smiled.", "<subj work >for"),
        ("Anna Holm left school and worked for Nokia.", "<subj work >for"),
        ("Anna Holm is an employee of Nokia.", "= employee >of"),
        ("Anna Holm, an employee of Nokia, smiled.", "= employee >of"),
    ],
)
def test_ways_of_saying_one_thing_share_a_dependency_path(analysed, text, path):
    sentence = analysed(text, ["Anna Holm"], ["Nokia"]).sentences[0]
    anna, nokia = (mention for mention in sentence.mentions if mention.is_queried)

    assert " ".join(Paths(sentence).between(anna, nokia)) == path
