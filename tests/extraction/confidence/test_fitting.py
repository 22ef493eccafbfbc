import json
import random

import numpy as np
import pytest

from extraction.confidence.fitting import Example, fit, refit
from extraction.confidence.model import ConfidenceModel

TRUTH = {"good": 0.9, "poor": 0.3}
ROWS = [{f"pipeline_name={name}": 1.0, "genre=web": 1.0} for name in TRUTH]


def examples(count, truth=TRUTH):
    draw = random.Random(0)
    return [
        Example(row, draw.random() < precision, str(number))
        for number in range(count)
        for row, precision in zip(ROWS, truth.values(), strict=True)
    ]


@pytest.fixture(scope="module")
def model():
    return fit(examples(2000))


def test_the_model_recovers_the_true_probabilities(model):
    assert model.score(ROWS) == pytest.approx(list(TRUTH.values()), abs=0.03)


def test_a_model_is_plain_data(model):
    assert ConfidenceModel.from_dict(json.loads(json.dumps(model.to_dict()))) == model


def test_contributions_add_up_to_the_log_odds(model):
    assert model.bias + sum(part for _, part in model.contributions(ROWS[0])) == pytest.approx(model.log_odds(ROWS)[0])


def test_a_model_can_be_limited_to_some_families():
    assert set(fit(examples(50), families=["genre"]).weights) == {"genre=web"}


def test_a_few_labels_of_one_class_move_an_anchored_model_only_a_little(model):
    moved = refit(model, [Example(ROWS[0], False, str(number)) for number in range(3)]).score(ROWS)

    assert np.all(moved < model.score(ROWS))
    assert moved == pytest.approx(model.score(ROWS), abs=0.06)


def test_many_labels_overrule_the_anchor(model):
    assert refit(model, examples(8000, {"good": 0.2, "poor": 0.8})).score(ROWS) == pytest.approx([0.2, 0.8], abs=0.05)
