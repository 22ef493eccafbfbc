import numpy as np

from benchmarks.learning import measure, run_trial
from extraction.training.keys import Answer, AnswerKey
from kbpweb.runs.scoring import rescore
from tests.factories import make_collection, make_fill, make_query


def test_with_nothing_to_accept_only_the_ranking_saves_effort():
    truth = np.arange(100) < 50

    trial = run_trial(np.linspace(0.9, 0.1, 100), np.ones(100, bool), truth, 0.9, seed=0)

    assert (trial.accepted, trial.audits, trial.judgments) == (0, 0, 40)
    assert 70 < trial.in_random_order < 90


def test_audits_count_as_effort_and_accepted_fills_do_not():
    truth = np.arange(2000) < 1000

    trial = run_trial(np.where(truth, 0.99, 0.1), np.ones(2000, bool), truth, 0.9, seed=0)

    assert trial.kept
    assert trial.accepted > 800
    assert trial.judgments == trial.audits > 29


def test_a_reviewer_is_simulated_from_the_key_and_teaches_the_model(db):
    collection, answers = make_collection(), []
    for number in range(8):
        query = make_query(collection, f"Person {number}")
        make_fill(query, value="chemist", features={"clue=lab": 5.0})
        make_fill(query, value="baker", features={"clue=oven": 5.0})
        make_fill(query, "per:spouse", "Bo Marsh")
        answers.append(Answer(query.external_id, "per:title", frozenset(["chemist"]), True))
    rescore(collection)

    figures = measure(collection, AnswerKey(["per:title"], answers), precision=0.9, trials=3)

    assert [figures[name] for name in ("fills", "share_correct", "fills_outside_key", "labels")] == [16, 0.5, 8, 8]
    assert figures["brier_after"] < figures["brier_before"]
