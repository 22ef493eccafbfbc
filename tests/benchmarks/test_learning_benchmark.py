import numpy as np

from benchmarks.learning import run_trial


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
