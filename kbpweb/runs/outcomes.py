"""What voting makes of stored fills. Rows are plain tuples, since a rescoring handles them by the million."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import orjson

from extraction.voting import Ballot, Rule, vote
from kbpweb.runs.models import IS_CORRECT, Fill

OUTCOME_COLUMNS = {
    "value": "text",
    "status": "text",
    "confidence": "float8",
    "best_response_id": "bigint",
    "response_count": "int",
    "pipelines": "text[]",
}


class FillRow(NamedTuple):
    id: int
    # The `OUTCOME_COLUMNS`.
    value: str
    status: str
    confidence: float
    best_response_id: int | None
    response_count: int
    pipelines: list[str]

    query_id: int
    slot: str
    verdict: str
    by_hand: bool
    rejected_evidence: str  # JSON.


class ResponseRow(NamedTuple):
    id: int
    confidence: float
    fill_id: int
    score: float
    pipeline: str
    value: str
    document_id: int
    evidence_start: int
    evidence_end: int
    value_start: int


def changed_outcomes(
    fills: list[FillRow], responses: Iterable[ResponseRow], rule: Rule, tau: float, eta: float
) -> list[tuple[Any, ...]]:
    """Return the id and the `OUTCOME_COLUMNS` of each fill that the vote changes."""
    support = defaultdict(list)
    for response in responses:
        support[response.fill_id].append(response)
    by_query = defaultdict(list)
    for fill in fills:
        by_query[fill.query_id].append(fill)
    return [
        outcome
        for rivals in by_query.values()
        for fill, outcome in zip(rivals, _outcomes(rivals, support, rule, tau, eta), strict=True)
        if outcome != fill[: len(outcome)]
    ]


def _outcomes(
    fills: list[FillRow], support: dict[int, list[ResponseRow]], rule: Rule, tau: float, eta: float
) -> Iterator[tuple[Any, ...]]:
    ballots, summaries = [], []
    for fill in fills:
        responses = support[fill.id]
        standing = _standing(fill, responses)
        best = max(standing or responses, key=_strength, default=None)
        # A reviewer's spelling, or the one that they judged, stays.
        value = fill.value if best is None or fill.verdict or fill.by_hand else best.value
        verdict = IS_CORRECT.get(fill.verdict, None if standing else False)
        # Sorted, or the order of the rows would decide the last bit of a sum, and with it a tie.
        confidences = sorted([r.confidence for r in standing])
        ballots.append(Ballot(fill.slot, value, confidences, [r.score for r in standing], verdict))
        summaries.append((best and best.id, len(responses), sorted({r.pipeline for r in responses})))
    for fill, ballot, summary, outcome in zip(fills, ballots, summaries, vote(ballots, rule, tau, eta), strict=True):
        status = outcome.status if support[fill.id] or fill.verdict in IS_CORRECT else Fill.Status.UNSUPPORTED
        yield fill.id, ballot.value, str(status), outcome.confidence, *summary


def _standing(fill: FillRow, responses: list[ResponseRow]) -> list[ResponseRow]:
    if fill.rejected_evidence == "[]":
        return responses
    rejected = orjson.loads(fill.rejected_evidence)
    return [r for r in responses if [r.document_id, r.evidence_start, r.evidence_end] not in rejected]


def _strength(response: ResponseRow) -> tuple[Any, ...]:
    # Ties do not go by id, which depends on the order in which workers finished.
    return response.confidence, -response.document_id, -response.value_start, response.pipeline, response.value
