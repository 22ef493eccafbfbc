"""A quick check of every shipped pipeline and model, on three fictional texts. The floors sit below today's scores."""

import datetime
from dataclasses import replace

import pytest

from extraction.library import combine, respond
from extraction.records import Document, Query
from extraction.slots import SLOTS, Kind
from extraction.systems import SYSTEMS, shipped_model
from extraction.training.corpora import value_spellings
from extraction.training.keys import Answer, AnswerKey
from extraction.voting import Rule, Status

TEXTS = {
    "obituary": """Helena Marsk, a Danish sculptor whose bronze herons stand in forty city parks, died on Tuesday in
Portland, Oregon. She was 88.

Her daughter, Ida Marsk, said that she died of pneumonia.

Marsk was born in Aarhus on March 4, 1933. She studied at the Jutland Academy of Art and moved to Seattle in 1961. Her
brother, Jens Marsk, was a dentist. She married Robert Quill in 1964 and later worked for Cascade Foundry.""",
    "profile": """Brightwater Cable Company (BCC) is a manufacturer based in Leeds. It was founded in 1987 by Martin
Okafor and employs 420 people.

The company, a subsidiary of Altona Holdings, bought Fenwick Wire in 2015. Brightwater chief executive Susan Pell said
that more purchases were unlikely.""",
    "court": """Former Brookfield Savings Bank treasurer Daniel Voss, 47, was charged with embezzlement on Monday.
Voss, who lives in Tucson, denied the charge. His wife, Carla Voss, a teacher, was not accused. He graduated from
Redfern University.""",
}
TRUTH = {
    ("Helena Marsk", Kind.PER, "obituary"): """origin Danish; title sculptor; date_of_death 2021-06-08; age 88;
        city_of_death Portland; stateorprovince_of_death Oregon; children Ida Marsk; cause_of_death pneumonia;
        city_of_birth Aarhus; date_of_birth 1933-03-04; schools_attended Jutland Academy of Art;
        cities_of_residence Seattle; siblings Jens Marsk; spouse Robert Quill; employee_or_member_of Cascade Foundry""",
    ("Brightwater Cable Company", Kind.ORG, "profile"): """alternate_names BCC; city_of_headquarters Leeds;
        date_founded 1987; founded_by Martin Okafor; number_of_employees_members 420; parents Altona Holdings;
        subsidiaries Fenwick Wire; top_members_employees Susan Pell""",
    ("Daniel Voss", Kind.PER, "court"): """employee_or_member_of Brookfield Savings Bank; title treasurer; age 47;
        charges embezzlement; cities_of_residence Tucson; spouse Carla Voss; schools_attended Redfern University""",
}
DOCUMENTS = [Document(name, text, date=datetime.date(2021, 6, 10)) for name, text in TEXTS.items()]
QUERIES = [Query(name, name, kind, document_id=document) for name, kind, document in TRUTH]
FACTS = [
    (name, f"{kind.lower()}:{fact.split()[0]}", " ".join(fact.split()[1:]))
    for (name, kind, _), facts in TRUTH.items()
    for fact in facts.split(";")
]
KEY = AnswerKey(SLOTS, [Answer(name, slot, value_spellings(slot, value), True) for name, slot, value in FACTS])


def score(parser, system, model):
    fills = combine(respond(DOCUMENTS, QUERIES, system, parser), model, system.voting)
    return KEY.score((fill.query_id, fill.slot, fill.value) for fill in fills if fill.status == Status.CHOSEN)


@pytest.mark.parametrize(
    ("name", "floor"),
    {
        "default": 0.85,
        "reader": 0.8,
        "nyu": 0.8,
        "nyu-baseline": 0.7,
        "iirg1": 0.15,
        "iirg2": 0.15,
        "iirg3": 0.15,
        "iirg-hybrid": 0.15,
        "iirg-hybrid-narrowed": 0.15,
    }.items(),
)
def test_each_system_keeps_its_f1(parser, name, floor):
    assert score(parser, SYSTEMS[name], shipped_model(name)).f1 >= floor


@pytest.mark.parametrize(
    ("pipeline", "least_found"),
    {
        "token-patterns": 20,
        "dependency-patterns": 20,
        "name-coreference": 1,
        "bootstrapped-tokens": 8,
        "bootstrapped-paths": 15,
        "distant-supervision": 20,
    }.items(),
)
def test_each_pipeline_of_li_and_grishman_finds_its_share_of_the_30_facts(parser, pipeline, least_found):
    alone = replace(SYSTEMS["nyu-baseline"], pipelines=(pipeline,))

    assert score(parser, alone, shipped_model("nyu")).right >= least_found


def test_one_short_document_and_a_bare_name_are_enough_for_a_confident_answer(parser):
    documents, query = [Document("d", "Anna Holm was born in Toronto.")], Query("q", "Anna Holm", Kind.PER)

    best = combine(respond(documents, [query], SYSTEMS["default"], parser), shipped_model("default"), Rule.WEIGHTED)[0]

    assert (best.slot, best.value) == ("per:city_of_birth", "Toronto")
    assert best.confidence > 0.7


@pytest.mark.parametrize(
    "text", ["Ilse Brandt was never employed by Nokia.", "Ilse Brandt hopes to attend Uppsala University one day."]
)
def test_what_is_denied_or_only_planned_is_no_answer(parser, text):
    responses = respond([Document("d", text)], [Query("q", "Ilse Brandt", Kind.PER)], SYSTEMS["default"], parser)

    assert Status.CHOSEN not in {fill.status for fill in combine(responses, shipped_model("default"), Rule.WEIGHTED)}


def test_a_marriage_stated_of_one_person_is_not_implied_for_another(parser):
    documents = [Document("d", "Ada Quill was born in Bergen. Tom Reed married Eva Lund.")]

    responses = respond(documents, [Query("q", "Ada Quill", Kind.PER)], SYSTEMS["default"], parser)

    assert {response.value for response in responses} == {"Bergen"}


def test_a_namesakes_facts_rank_below_the_entitys(parser):
    documents = [
        Document("own", "Ilse Brandt, a cellist, was born in Bremen in 1950."),
        Document("same", "The cellist Ilse Brandt married Otto Vik."),
        Document("namesake", "Ilse Brandt, born in 1993, is a goalkeeper. She married Paul Dahl."),
    ]
    responses = respond(documents, [Query("q", "Ilse Brandt", Kind.PER, document_id="own")], SYSTEMS["default"], parser)

    confidence = {fill.value: fill.confidence for fill in combine(responses, shipped_model("default"), Rule.WEIGHTED)}

    assert confidence["Otto Vik"] > 0.5 > confidence["Paul Dahl"]
