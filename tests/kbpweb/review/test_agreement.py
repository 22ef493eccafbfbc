import pytest

from kbpweb.review.agreement import agreements
from kbpweb.review.judging import judge
from tests.factories import make_fill


def test_agreement_counts_only_independent_decided_verdicts(collection, query, rita, sam):
    pairs = [("correct", "correct")] * 4 + [("wrong", "inexact")] * 3 + [("correct", "wrong")] * 2
    for number, (hers, his) in enumerate([*pairs, ("wrong", "correct"), ("correct", "unsure")]):
        fill = make_fill(query, value=f"title {number}")
        judge(fill, rita, hers)
        judge(fill, sam, his, blind=True)
    overruled = make_fill(query)
    judge(overruled, rita, "correct")
    judge(overruled, sam, "wrong")

    agreement = agreements(collection)["rita", "sam"]

    assert (agreement.pairs, agreement.percent) == (10, 70)
    assert agreement.kappa == pytest.approx(0.4)  # Chance is 0.6 * 0.5 + 0.4 * 0.5.
