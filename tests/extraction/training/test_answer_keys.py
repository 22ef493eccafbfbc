import json

import pytest

from extraction.errors import InputError
from extraction.evaluation.metrics import Score
from extraction.training.keys import parse_answer_key

ROWS = [
    {"slots": ["per:title", "per:place_of_birth"]},
    {"query": "q", "slot": "per:title", "required": True, "accept": ["actor", "actress"]},
    {"query": "q", "slot": "per:title", "required": False, "accept": ["host"]},
    {"query": "q", "slot": "per:place_of_birth", "required": True, "accept": ["the Hague"]},
]
KEY = parse_answer_key("key.jsonl", "\r\n".join(map(json.dumps, ROWS)).encode("utf-8-sig"))


@pytest.mark.parametrize(
    ("slot", "value", "label"),
    [
        ("per:title", "Actress", True),
        ("per:title", "judge", False),
        ("per:title", "host", None),
        ("per:age", "51", None),
        ("per:city_of_birth", "Hague", True),
    ],
)
def test_a_key_labels_only_what_it_covers(slot, value, label):
    assert KEY.label("q", slot, value) is label


def test_a_second_spelling_of_one_answer_is_wrong_and_a_doubtful_answer_is_free():
    fills = [("q", "per:title", value) for value in ("actor", "actress", "host")]

    assert KEY.score(fills) == Score(right=1, given=2, wanted=2)


@pytest.mark.parametrize("data", [b"", b"[]", b"{", b'{"slots": []}\n{"query": "q"}'])
def test_a_malformed_key_is_named(data):
    with pytest.raises(InputError, match=r"key\.jsonl: not an answer key"):
        parse_answer_key("key.jsonl", data)
