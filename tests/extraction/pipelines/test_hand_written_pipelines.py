import datetime
from dataclasses import replace

import pytest

from extraction.extractor import Extractor
from extraction.records import Document, Query
from extraction.slots import SLOTS, Kind
from extraction.systems import SYSTEMS

PERSON, COMPANY = "Anna Holm", "Nordvik Mills"
CASES = {
    "Anna Holm, also known as Annie Storm, sang.": {"per:alternate_names": "Annie Storm"},
    "Anna Holm (3 May 1950 – 9 June 2001) was a Swedish chemist.": {
        "per:date_of_birth": "1950-05-03",
        "per:date_of_death": "2001-06-09",
        "per:origin": "Swedish",
        "per:title": "chemist",
    },
    "Anna Holm was born in Toronto, Ontario, Canada.": {
        "per:city_of_birth": "Toronto",
        "per:stateorprovince_of_birth": "Ontario",
        "per:country_of_birth": "Canada",
    },
    "Anna Holm, 51, died of pneumonia on Monday in Austin, Texas, United States.": {
        "per:age": "51",
        "per:cause_of_death": "pneumonia",
        "per:date_of_death": "2019-05-13",
        "per:city_of_death": "Austin",
        "per:stateorprovince_of_death": "Texas",
        "per:country_of_death": "United States",
    },
    "Anna Holm retired. She lives in Perth, Western Australia, Australia.": {
        "per:cities_of_residence": "Perth",
        "per:statesorprovinces_of_residence": "Western Australia",
        "per:countries_of_residence": "Australia",
    },
    "Anna Holm, a devout Catholic, was charged with fraud.": {"per:religion": "Catholic", "per:charges": "fraud"},
    "Anna Holm graduated from Uppsala University and worked for Nokia.": {
        "per:schools_attended": "Uppsala University",
        "per:employee_or_member_of": "Nokia",
    },
    "Anna Holm married Peter Lind. Her son Erik Lind met her sister, Maria Holm.": {
        "per:spouse": "Peter Lind",
        "per:children": "Erik Lind",
        "per:siblings": "Maria Holm",
    },
    "Anna Holm is the daughter of Karl Holm and the niece of Otto Berg.": {
        "per:parents": "Karl Holm",
        "per:other_family": "Otto Berg",
    },
    "Nordvik Mills (NVM) employs 340 people.": {"org:alternate_names": "NVM", "org:number_of_employees_members": "340"},
    "Nordvik Mills is a socialist cooperative based in Duluth, Minnesota, United States.": {
        "org:political_religious_affiliation": "socialist",
        "org:city_of_headquarters": "Duluth",
        "org:stateorprovince_of_headquarters": "Minnesota",
        "org:country_of_headquarters": "United States",
    },
    "Nordvik Mills was founded in 1921 by Karl Holm. The company was dissolved in 1998.": {
        "org:date_founded": "1921-XX-XX",
        "org:founded_by": "Karl Holm",
        "org:date_dissolved": "1998-XX-XX",
    },
    "Nordvik Mills chairman Otto Berg resigned. Its website is www.nordvik.example.": {
        "org:top_members_employees": "Otto Berg",
        "org:website": "www.nordvik.example",
    },
    "Nordvik Mills, a subsidiary of Baltic Holdings, acquired Lund Paper Company.": {
        "org:parents": "Baltic Holdings",
        "org:subsidiaries": "Lund Paper Company",
    },
    "Nordvik Mills is a member of the Timber Association.": {"org:member_of": "Timber Association"},
    "Lund Paper Company joined Nordvik Mills. Otto Berg holds a stake in Nordvik Mills.": {
        "org:members": "Lund Paper Company",
        "org:shareholders": "Otto Berg",
    },
}


def extractor_of(*pipelines):
    return Extractor(replace(SYSTEMS["nyu"], pipelines=pipelines))


@pytest.fixture(scope="module")
def hand_written():
    return extractor_of("token-patterns", "dependency-patterns", "name-coreference")


def answers(extractor, analysed, text):
    responses = extractor.respond(analysed(text, [PERSON], [COMPANY], datetime.date(2019, 5, 16)))
    return {(response.slot, response.value) for response in responses}


def test_the_cases_cover_all_41_slots():
    assert {slot for expected in CASES.values() for slot in expected} == set(SLOTS)


@pytest.mark.parametrize("text", CASES)
def test_the_hand_written_pipelines_fill_the_slots_and_no_others(hand_written, analysed, text):
    assert answers(hand_written, analysed, text) == set(CASES[text].items())


@pytest.mark.parametrize("pipeline", SYSTEMS["nyu"].pipelines[:2] + SYSTEMS["nyu"].pipelines[3:])
def test_each_pipeline_reads_a_plain_statement_alone(analysed, pipeline):
    found = answers(extractor_of(pipeline), analysed, "Anna Holm was born in Toronto.")

    assert ("per:city_of_birth", "Toronto") in found


def test_a_list_of_values_is_read_to_its_end(analysed):
    found = answers(
        extractor_of("token-patterns"), analysed, "Anna Holm thanked her sons, Erik Lind, Tom Lind and Paul Lind."
    )

    assert found == {("per:children", f"{name} Lind") for name in ("Erik", "Tom", "Paul")}


def test_a_short_name_is_given_in_full_and_cited_as_written(hand_written, analysed):
    text = "Otto Berg spoke first. Berg founded Nordvik Mills."
    response = hand_written.respond(analysed(text, organisations=[COMPANY]))[0]

    assert (response.slot, response.value) == ("org:founded_by", "Otto Berg")
    assert [span.cut(text) for span in (response.value_span, response.entity_span, response.evidence_span)] == [
        "Berg",
        COMPANY,
        "Berg founded Nordvik Mills.",
    ]


def test_ignored_slots_get_no_response(hand_written, parser):
    document = Document("d", "Anna Holm, 51, is a chemist.")
    query = Query("q", PERSON, Kind.PER, ignore=frozenset({"per:age"}))

    responses = hand_written.extract(document, next(parser.parse([document])), [query])

    assert {response.slot for response in responses} == {"per:title"}
