"""Voting on one set of responses again and again, with other confidences and thresholds, and scoring the result."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from extraction.evaluation.metrics import Score
from extraction.records import Features
from extraction.training.keys import Answer, AnswerKey
from extraction.voting import Ballot, Rule, Status, vote


class Row(NamedTuple):
    """A response. Those of one fill have the same value."""

    query_id: str
    slot: str
    value: str
    pipeline: str
    features: Features
    rejected: bool = False  # Its evidence was judged wrong, whatever the key says of its value.


class Given(NamedTuple):
    slot: str
    value: str
    confidence: float


Results = dict[str, list[Given]]  # By query id.


class Election:
    def __init__(self, query_ids: Iterable[str], rows: Sequence[Row], key: AnswerKey) -> None:
        self._fills: dict[str, dict[tuple[str, str], list[int]]] = {query: defaultdict(list) for query in query_ids}
        for position, row in enumerate(rows):
            self._fills[row.query_id][row.slot, row.value].append(position)
        answers: dict[str, list[Answer]] = defaultdict(list)
        for answer in key.answers:
            answers[answer.query_id].append(answer)
        self._keys = {query: AnswerKey(key.slots, answers[query]) for query in self._fills}

    def hold(
        self,
        confidences: np.ndarray,
        rule: Rule = Rule.WEIGHTED,
        tau: float = 0.0,
        etas: Mapping[str, float] | None = None,
    ) -> Results:
        """Each query's chosen fills, most confident first. Given `etas`, only the queries that it names vote."""
        votes, results = confidences.tolist(), {}
        for query, eta in (dict.fromkeys(self._fills, 0.0) if etas is None else etas).items():
            ballots = [Ballot(*fill, [votes[row] for row in rows]) for fill, rows in self._fills[query].items()]
            outcomes = zip(ballots, vote(ballots, rule, tau, eta), strict=True)
            chosen = (Given(b.slot, b.value, o.confidence) for b, o in outcomes if o.status == Status.CHOSEN)
            results[query] = sorted(chosen, key=lambda fill: -fill.confidence)
        return results

    def scores(self, results: Results) -> list[Score]:
        return [self._keys[query].score((query, f.slot, f.value) for f in fills) for query, fills in results.items()]

    def total(self, results: Results) -> Score:
        return sum(self.scores(results), Score())

    def marks(self, results: Results) -> tuple[np.ndarray, np.ndarray]:
        """The confidence of each fill that the key judges, and whether it is correct."""
        marked = [
            (fill.confidence, label)
            for query, fills in results.items()
            for fill in fills
            if (label := self._keys[query].label(query, fill.slot, fill.value)) is not None
        ]
        return np.array([mark[0] for mark in marked], float), np.array([mark[1] for mark in marked], bool)

    def best_eta(self, results: Results) -> float:
        """The hundredth below which dropping fills gives the best F-measure."""
        (confidences, correct), wanted = self.marks(results), self.total(results).wanted

        def f1(eta: float) -> float:
            kept = correct[confidences >= eta]
            return Score(int(kept.sum()), len(kept), wanted).f1

        return max((step / 100 for step in range(100)), key=f1)
