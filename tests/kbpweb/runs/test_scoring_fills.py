import math
from dataclasses import replace

import pytest

from extraction.confidence.model import FEATURE_VERSION, ConfidenceModel
from extraction.records import Fact
from extraction.slots import Kind
from extraction.systems import shipped_model
from kbpweb.runs import scoring
from kbpweb.runs.fills import fill_for, import_facts
from kbpweb.runs.models import MANUAL, Fill
from kbpweb.runs.scoring import live_model, make_live, revote_queries
from tests.factories import make_collection, make_fill, make_query, make_response

pytestmark = pytest.mark.django_db

CITY = "per:city_of_birth"
MODEL = ConfidenceModel({"good": math.log(9), "fair": math.log(1.5), "bad": -math.log(4)}, eta=0.5)


@pytest.fixture
def query():
    return make_query(make_collection())


def go_live(collection, model=MODEL):
    number = collection.model_versions.count() + 1
    make_live(collection, collection.model_versions.create(system="default", number=number, weights=model.to_dict()))


def outcomes(query):
    return {fill.value: (fill.status, round(fill.confidence, 6)) for fill in query.fills.all()}


def test_a_fill_is_chosen_by_the_sum_and_shown_with_the_maximum(query):
    make_fill(query, CITY, "Oslo", features={"good": 1})
    make_response(make_fill(query, CITY, "Bergen", features={"fair": 1}), features={"fair": 1})
    make_fill(query, "per:title", "pilot", features={"bad": 1})

    go_live(query.collection)

    assert outcomes(query) == {"Oslo": ("outvoted", 0.9), "Bergen": ("chosen", 0.6), "pilot": ("unsure", 0.2)}


def test_any_version_or_the_shipped_model_can_be_made_live(query, django_capture_on_commit_callbacks):
    collection = query.collection
    make_fill(query, features={"good": 1})
    go_live(collection)
    go_live(collection, ConfidenceModel({}))
    assert outcomes(query)["chemist"][1] == 0.5

    with django_capture_on_commit_callbacks(execute=True):
        make_live(collection, collection.model_versions.get(number=1))
    collection.refresh_from_db()
    assert (outcomes(query)["chemist"][1], collection.ranking) == (0.9, 1)

    make_live(collection, None)
    assert live_model(collection) == shipped_model("default")


def test_rescoring_in_several_batches_and_commits_misses_no_fill(monkeypatch):
    monkeypatch.setattr(scoring, "_RESPONSES_A_BATCH", 1)
    monkeypatch.setattr(scoring, "_BATCHES_A_COMMIT", 2)
    collection = make_collection()
    for _ in range(5):
        make_fill(make_query(collection), features={"good": 1})

    go_live(collection)

    confidences = collection.fills.values_list("confidence", "best_response__confidence")
    assert [confidence for pair in confidences for confidence in pair] == pytest.approx([0.9] * 10)


def test_a_model_for_other_features_is_not_used(query):
    go_live(query.collection, replace(MODEL, feature_version=FEATURE_VERSION - 1))

    assert live_model(query.collection) == shipped_model("default")


def test_a_wrong_verdict_hands_the_slot_to_the_rival(query):
    oslo = make_fill(query, CITY, "Oslo", features={"good": 1})
    make_fill(query, CITY, "Bergen", features={"fair": 1})
    go_live(query.collection)

    Fill.objects.filter(pk=oslo.pk).update(verdict="wrong")
    revote_queries(query.collection_id, [query.pk], [CITY])

    assert outcomes(query) == {"Oslo": ("rejected", 0.9), "Bergen": ("chosen", 0.6)}


def test_rejected_evidence_no_longer_votes_or_stands_for_its_fill(query):
    fill = make_fill(query, features={"good": 1})
    strong, weak = fill.best_response, make_response(fill, features={"fair": 1})
    go_live(query.collection)

    def reject(*responses):
        query.fills.update(rejected_evidence=[[r.document_id, *r.evidence_span] for r in responses])
        revote_queries(query.collection_id, [query.pk], [fill.slot])
        return query.fills.get()

    assert (reject(strong).best_response, outcomes(query)) == (weak, {"chemist": ("chosen", 0.6)})
    assert reject(strong, weak).status == "rejected"


def test_evidence_selected_by_hand_keeps_its_confidence(query):
    make_response(fill_for(query, "per:title", "pilot"), pipeline=MANUAL, confidence=1)

    go_live(query.collection)

    assert outcomes(query) == {"pilot": ("chosen", 1)}


def test_spellings_of_one_value_are_one_fill_and_near_dates_are_not(query):
    assert fill_for(query, "per:country_of_birth", "U.S.") == fill_for(query, "per:country_of_birth", "United States")
    assert fill_for(query, "per:date_of_birth", "1954-07-28") != fill_for(query, "per:date_of_birth", "1954-07-29")


def test_fills_that_the_reference_kb_holds_are_redundant_until_it_is_replaced(query):
    def redundant():
        return {fill.value for fill in query.fills.filter(redundant=True)}

    make_fill(query, "per:country_of_birth", "United States")
    make_fill(query, "per:title", "pilot")
    facts = [
        Fact("Dr. Ada Quill", Kind.PER, "per:country_of_birth", "U.S."),
        Fact("Ada Quill", Kind.PER, "per:age", "44"),
        Fact("Bo Marsh", Kind.PER, "per:title", "pilot"),
    ]

    import_facts(query.collection, facts)
    assert redundant() == {"United States"} and fill_for(query, "per:age", "44").redundant
    assert import_facts(query.collection, facts).added == 0

    import_facts(query.collection, facts[1:], replace=True)
    assert redundant() == {"44"}


def test_a_node_id_keeps_a_namesakes_facts_away():
    query = make_query(make_collection(), node_id="E1")
    make_fill(query, "per:title", "pilot")
    make_fill(query, "per:title", "chemist")
    facts = [
        Fact("Ada Quill", Kind.PER, "per:title", "pilot", "E2"),
        Fact("A. Q.", Kind.PER, "per:title", "chemist", "E1"),
    ]

    import_facts(query.collection, facts)

    assert query.fills.get(redundant=True).value == "chemist"
