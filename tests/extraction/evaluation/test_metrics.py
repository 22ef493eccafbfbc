import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from extraction.evaluation.metrics import Score, average_precision, brier, calibration_error, pearson


def test_scores_add_up_to_a_micro_average():
    total = Score(right=1, given=1, wanted=4) + Score(right=2, given=3, wanted=2)

    assert total.figures() == pytest.approx({"precision": 0.75, "recall": 0.5, "f1": 0.6})


def test_no_answers_score_zero():
    assert Score().figures() == {"precision": 0, "recall": 0, "f1": 0}


def test_brier_is_the_mean_squared_error():
    assert brier([0.9, 0.3], [True, False]) == pytest.approx((0.01 + 0.09) / 2)


def test_errors_cancel_within_an_interval_but_not_between_intervals():
    assert calibration_error([0.5, 0.5], [True, False]) == 0
    assert calibration_error([1.0, 0.0], [False, True]) == 1


def test_average_precision_is_taken_at_each_correct_item():
    assert average_precision([0.9, 0.8, 0.7], [True, False, True]) == pytest.approx((1 + 2 / 3) / 2)


def test_average_precision_treats_ties_as_scikit_learn_does():
    random = np.random.default_rng(0)
    confidences, correct = random.integers(5, size=200) / 5, random.random(200) < 0.4

    assert average_precision(confidences, correct) == pytest.approx(average_precision_score(correct, confidences))


def test_measures_are_undefined_with_one_class():
    assert average_precision([0.2, 0.4], [False, False]) is None
    assert pearson([0.2, 0.4], [True, True]) is None
    assert pearson([0.2, 0.4], [False, True]) == pytest.approx(1)
