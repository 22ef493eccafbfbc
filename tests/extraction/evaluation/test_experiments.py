import io
import json
from collections import Counter

import numpy as np
import pytest

from extraction.confidence.fitting import Example, Table
from extraction.errors import InputError
from extraction.evaluation.election import Election, Row
from extraction.evaluation.experiments import TooFewLabels, evaluate
from extraction.evaluation.folds import assign_folds, out_of_fold
from extraction.evaluation.keys import read_any_key
from extraction.evaluation.metrics import Score
from extraction.evaluation.tables import tables
from extraction.training.keys import Answer, AnswerKey

TYPES = {f"q{number}": "PER" for number in range(20)}
SLOT = "per:title"


def key_of(*values, queries=TYPES):
    return AnswerKey([SLOT], [Answer(query, SLOT, frozenset([value]), True) for query in queries for value in values])


def row(query, value, pipeline, genre, slot=SLOT):
    return Row(query, slot, value, pipeline, {f"genre={genre}": 3.0, "dpath_length": 1.0})


@pytest.fixture(scope="module")
def report():
    """Everyone is a chemist, a poet and a mayor. News is right, the web is wrong, and nobody finds the mayor."""
    proposals = [("chemist", "a", "news"), ("chemist", "b", "news"), ("poet", "b", "news"), ("baker", "b", "web")]
    rows = [row(query, *proposal) for query in TYPES for proposal in proposals]
    rows.append(row("q0", "Mars", "a", "web", slot="per:origin"))
    return evaluate(TYPES, rows, key_of("chemist", "poet", "mayor"))


def test_folds_have_equal_shares_of_people_and_organisations():
    types = {f"{kind}{number}": kind for kind in ("PER", "ORG") for number in range(140)}

    assert set(Counter((types[query], fold) for query, fold in assign_folds(types).items()).values()) == {14}


def test_a_response_is_never_scored_by_a_model_that_saw_its_query():
    examples = [Example({f"n-gram={query}": 5.0}, query % 2 == 0, str(query)) for query in range(10) for _ in range(9)]
    table, folds = Table(examples), np.repeat(np.arange(10) // 2, 9)

    assert out_of_fold(table, np.ones(90, bool), folds, None) == pytest.approx(0.5, abs=0.01)


def test_slots_that_the_key_does_not_cover_are_left_out(report):
    assert (report["queries"], report["responses"], report["share_correct"]) == (20, 80, 0.75)


def test_weighted_voting_drops_what_plurality_keeps(report):
    voting = report["voting"]

    assert voting["baseline"] == pytest.approx({"precision": 2 / 3, "recall": 2 / 3, "f1": 2 / 3})
    assert voting["weighted"]["precision"] > 0.9
    assert voting["weighted"]["recall"] == pytest.approx(2 / 3)
    assert voting["queries_worse"] == 0
    assert voting["wilcoxon_p"] < 0.001


def test_raising_tau_trades_fills_for_precision(report):
    by_tau = {point["tau"]: (point["fills"], point["precision"]) for point in report["tau"]}

    assert by_tau[0] == pytest.approx((60, 2 / 3))
    assert by_tau[0.5] == (40, 1)
    assert [(interval["fills"], interval["precision"]) for interval in report["intervals"]] == [(20, 0), (40, 1)]


def test_the_ranking_is_set_beside_a_random_one_and_the_worst(report):
    ranked, random, worst = (report["ranking"][name]["average_precision"] for name in ("ranked", "random", "worst"))

    assert ranked == 1
    assert random == pytest.approx(0.75, abs=0.1)
    assert worst == pytest.approx(np.mean([hit / (20 + hit) for hit in range(1, 61)]))


def test_each_pipeline_has_its_own_score_and_its_overlap_with_the_others(report):
    a, b = report["pipelines"]

    assert (a["precision"], a["recall"], a["alone"], a["overlap"]) == (1, 1 / 3, 0, [1, 1])
    assert (b["precision"], b["recall"], b["alone"], b["overlap"]) == (2 / 3, 2 / 3, 20, [0.5, 1])


def test_the_ablation_finds_the_feature_that_matters(report):
    families = {family["name"]: family for family in report["features"]["families"]}

    assert families["genre"]["alone"]["average_precision"] == 1
    assert families["genre"]["without"]["average_precision"] == pytest.approx(0.75)
    assert families["dpath_length"]["without"]["average_precision"] == 1


def test_a_report_survives_json_and_prints(report):
    printed = str(tables(json.loads(json.dumps(report, allow_nan=False)))["voting"]).splitlines()

    assert printed[2].split() == ["Baseline", "0.667", "0.667", "0.667"]


def test_eta_is_the_cut_with_the_best_f_measure():
    rows = [row("q", value, "a", "news") for value in ("chemist", "baker", "poet", "cook", "diver", "pilot", "mayor")]
    election = Election(["q"], rows, key_of("chemist", "poet", "mayor", queries=["q"]))

    eta = election.best_eta(election.hold(np.array([0.9, 0.8, 0.7, 0.5, 0.4, 0.3, 0.2])))

    assert 0.5 < eta <= 0.7


def test_labels_of_one_class_cannot_be_evaluated():
    with pytest.raises(TooFewLabels):
        evaluate(TYPES, [row(query, "chemist", "a", "news") for query in TYPES], key_of("chemist"))


def test_a_tac_key_gives_one_answer_for_each_equivalence_class():
    lines = [
        "1 q:per:title d1 1 7 chemist",
        "2 q:per:title d2 1 7 Research Chemist",
        "3 q:per:title d1 2 8 poet",
        "4 q:per:title d1 -1 0 baker",
        "5 q:per:date_of_birth d1 1 9 July 28, 1954",
    ]
    key = read_any_key("key.txt", io.BytesIO("\n".join(lines).encode()))
    fills = [("q", SLOT, value) for value in ("chemist", "research chemist", "poet", "baker")]

    assert key.score([*fills, ("q", "per:date_of_birth", "1954-07-28")]) == Score(right=2, given=4, wanted=2)


def test_a_malformed_key_is_named():
    with pytest.raises(InputError, match=r"^mine\.jsonl"):
        read_any_key("mine.jsonl", io.BytesIO(b'{"id": 1}'))
