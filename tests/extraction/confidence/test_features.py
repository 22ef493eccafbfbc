import datetime
import math
from dataclasses import replace

import pytest

from extraction.confidence.corpus_features import add_corpus_features, global_features
from extraction.confidence.families import FURTHER, TABLE_2, family
from extraction.confidence.fitting import pipeline_records
from extraction.extractor import Extractor
from extraction.records import Document, Query, Response, Span
from extraction.retrieval import MemoryIndex
from extraction.slots import Kind
from extraction.systems import SYSTEMS, shipped_model

ANNA = Query("q", "Anna Holm", Kind.PER, document_id="own")


@pytest.fixture(scope="module")
def features_of(analysed):
    extractor = Extractor(replace(SYSTEMS["nyu"], pipelines=("dependency-patterns",)))

    def first(text, **options):
        return extractor.respond(analysed(text, ["Anna Holm"], **options))[0].features

    return first


def test_response_and_local_features_of_a_sentence_worked_by_hand(features_of, analysed):
    text = "Anna Holm works for General Motors."  # NNP NNP VBZ IN NNP NNP .
    margin = analysed(text).sentences[0].tokens[-2].margin

    features = features_of(text, date=datetime.date(2020, 1, 1))

    assert margin > 1
    assert {name: value for name, value in features.items() if family(name) in TABLE_2} == {
        "slot_name=per:employee_or_member_of": 1,
        "slot_response_length=per:employee_or_member_of|2": 1,
        "name_response_slot": 1,
        "pipeline_name=dependency-patterns": 1,
        "sent_contain_QR": 1,
        "dpath_length": 2 / 8,
        "shortest_dpath=<subj work >for": 1,
        "NE_boolean": 1,
        "NE_margin": pytest.approx(min(margin / 9, 1), abs=0.001),
        "n-gram=^ ^ Q": 1,
        "n-gram=^ Q VBZ": 1,
        "n-gram=Q VBZ IN": 1,
        "n-gram=VBZ IN R": 1,
        "n-gram=IN R .": 1,
        "n-gram=R . $": 1,
        "genre=news": 1,
    }


def test_a_pronoun_is_an_expanded_query_and_a_title_is_no_name(features_of):
    features = features_of("Anna Holm spoke. She is a chemist.")

    assert {"sent_contain_ExQR", "genre=web"} <= features.keys()
    assert not {"sent_contain_QR", "name_response_slot", "NE_boolean", "NE_margin"} & features.keys()


def test_pipeline_features_worked_by_hand():
    records = pipeline_records(["a", "a", "a", "a", "b", "b"], [True, True, True, False, True, True])

    assert records["a"] == pytest.approx(
        {"pipeline_precision": 3 / 4, "pipeline_recall": 3 / 5, "pipeline_fmeasure": 2 / 3}
    )


def test_global_features_worked_by_hand():
    assert global_features(query=10, response=20, both=5, total=1000) == pytest.approx(
        {
            "query_doc_num": math.log(11) / math.log(201),
            "response_doc_num": math.log(21) / math.log(201),
            "co-occur_doc_num": math.log(6) / math.log(201),
            "cond_prob_givenQ": 0.5,
            "cond_prob_givenR": 0.25,
            "mutual_info": math.log(25) / 7,
        },
        abs=0.001,
    )


def test_an_estimate_of_one_phrase_is_never_below_the_count_of_both():
    assert global_features(query=10, response=0, both=5, total=1000) == global_features(10, 5, 5, 1000)


def test_pmi_is_left_out_when_the_two_never_meet():
    assert "mutual_info" not in global_features(query=10, response=0, both=0, total=1000)


@pytest.mark.parametrize(
    ("text", "modality"),
    [
        ("Anna Holm never worked for General Motors.", {"modality=negation"}),
        ("Anna Holm will join General Motors.", {"modality=plan"}),
        ("Anna Holm allegedly worked for General Motors.", {"modality=hearsay"}),
        ('He said: "Anna Holm works for General Motors."', {"modality=quotation"}),
        ("Anna Holm, a chemist, will not speak.", set()),
    ],
)
def test_statements_that_assert_nothing_are_marked(features_of, text, modality):
    assert {name for name in features_of(text) if family(name) == "modality"} == modality


def with_corpus_features(*rows):
    span = Span(0, 1)
    responses = [
        Response("q", slot, value, document, span, span, span, pipeline) for slot, value, document, pipeline in rows
    ]
    texts = {"own": "Anna Holm, born 3 May 1950", "b": "Anna Holm, the cellist", "c": "On May 3, 1950 it rained"}
    add_corpus_features(responses, [ANNA], MemoryIndex(Document(*item) for item in texts.items()))
    return [response.features for response in responses]


def test_a_date_is_counted_as_people_write_it():
    (features,) = with_corpus_features(("per:date_of_birth", "1950-05-03", "own", "a"))

    assert (features["cond_prob_givenQ"], features["cond_prob_givenR"]) == (0.5, 0.5)


def test_agreement_rivals_and_namesakes():
    first, _, rival, title = with_corpus_features(
        ("per:date_of_birth", "1950-05-03", "own", "a"),
        ("per:date_of_birth", "1950-05-03", "own", "b"),
        ("per:date_of_birth", "1811-XX-XX", "b", "a"),
        ("per:title", "nun", "b", "a"),
    )

    assert {"proposed_by=a", "proposed_by=b", "rival=weaker"} <= first.keys()
    assert "other_document=PER, several words" in rival.keys() - first.keys()
    assert "rival=stronger" in rival
    assert "proposed_by=b" not in rival
    assert "document=contradicts the query's own" in title


@pytest.mark.parametrize(("own_title", "unlike"), [("cellist", False), ("goalkeeper", True)])
def test_another_document_is_compared_with_the_querys_own(own_title, unlike):
    _, other = with_corpus_features(("per:title", own_title, "own", "a"), ("per:age", "40", "b", "a"))

    assert ("document=unlike the query's own" in other) is unlike


def test_death_before_birth_is_marked():
    rows = with_corpus_features(
        ("per:date_of_birth", "1950-05-03", "own", "a"), ("per:date_of_death", "1940-XX-XX", "own", "a")
    )

    assert all("ends_before_it_begins" in features for features in rows)


def test_the_papers_model_weighs_exactly_the_21_features_of_table_2():
    assert len(TABLE_2) == 21
    assert {family(name) for name in shipped_model("nyu").weights} == set(TABLE_2)


def test_every_shipped_weight_can_be_put_in_plain_words():
    assert {family(name) for system in SYSTEMS for name in shipped_model(system).weights} <= {*TABLE_2, *FURTHER}
