"""Response combination: which of a query's fills are given as answers (Li and Grishman, section 5.1)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from extraction.slots import SLOTS, Kind
from extraction.values.keys import equivalent

# Comparing values is quadratic, so a fill is compared only with this many of the strongest others.
_COMPARED = 200


class Rule(StrEnum):
    WEIGHTED = "weighted"  # By the sum of confidences, with τ and η.
    PLURALITY = "plurality"  # By the number of responses.
    BEST_SCORE = "best-score"  # By the pipeline's own score.
    BEST_ONLY = "best-only"  # The same, with one answer even for a list-valued slot.


class Status(StrEnum):
    CHOSEN = "chosen"
    UNSURE = "unsure"  # Below η.
    OUTVOTED = "outvoted"  # Another value took this single-valued slot.
    DUPLICATE = "duplicate"  # Another spelling stands for it.
    REJECTED = "rejected"  # Judged wrong, or settled by a confirmed rival.


@dataclass(frozen=True)
class Ballot:
    """One fill, with the confidence and the pipeline's score of each response behind it."""

    slot: str
    value: str
    confidences: Sequence[float]
    scores: Sequence[float] = ()
    verdict: bool | None = None


class Outcome(NamedTuple):
    confidence: float
    status: Status


@dataclass(eq=False)
class _Entry:
    ballot: Ballot
    weight: float
    confidence: float
    eligible: bool
    status: Status = Status.REJECTED


def vote(ballots: Sequence[Ballot], rule: Rule = Rule.WEIGHTED, tau: float = 0.0, eta: float = 0.0) -> list[Outcome]:
    """Decide each of one query's fills. A verdict outranks any number of votes."""
    entries = [_enter(ballot, rule, tau, eta) for ballot in ballots]
    by_slot = defaultdict(list)
    for entry in entries:
        if entry.ballot.verdict is not False:
            by_slot[entry.ballot.slot].append(entry)
    for slot, rivals in by_slot.items():
        _decide(slot, rivals, rule)
    return [Outcome(entry.confidence, entry.status) for entry in entries]


def _enter(ballot: Ballot, rule: Rule, tau: float, eta: float) -> _Entry:
    confidence = max(ballot.confidences, default=0.0)
    if rule != Rule.WEIGHTED:
        weight = len(ballot.confidences) if rule == Rule.PLURALITY else max(ballot.scores, default=0.0)
        return _Entry(ballot, weight, confidence, bool(ballot.verdict or ballot.confidences))
    votes = [vote for vote in ballot.confidences if vote >= tau]
    return _Entry(ballot, sum(votes), confidence, bool(ballot.verdict or (votes and confidence >= eta)))


def _decide(slot: str, rivals: list[_Entry], rule: Rule) -> None:
    is_date = SLOTS[slot].kinds[0] == Kind.DATE
    pool = sum if rule in (Rule.WEIGHTED, Rule.PLURALITY) else max

    def precedence(entry: _Entry) -> tuple[object, ...]:
        unknown_digits = entry.ballot.value.count("X") if is_date else 0
        return not entry.ballot.verdict, not entry.eligible, unknown_digits, -entry.weight, entry.ballot.value

    answers: list[_Entry] = []
    for entry in sorted(rivals, key=precedence):
        # A confirmed fill is never hidden behind a similar one.
        similar = (a for a in answers[:_COMPARED] if equivalent(slot, a.ballot.value, entry.ballot.value))
        if not entry.ballot.verdict and (answer := next(similar, None)):
            answer.weight = pool((answer.weight, entry.weight))
            entry.status = Status.DUPLICATE
        else:
            answers.append(entry)
            entry.status = Status.CHOSEN if entry.eligible else Status.UNSURE
    chosen = [answer for answer in answers if answer.eligible]
    if rule == Rule.BEST_ONLY and not SLOTS[slot].single:
        for answer in sorted(chosen, key=lambda answer: -answer.weight)[1:]:
            answer.status = Status.CHOSEN if answer.ballot.verdict else Status.OUTVOTED
    elif SLOTS[slot].single and chosen:
        winner = max(chosen, key=lambda answer: (bool(answer.ballot.verdict), answer.weight))
        for answer in answers:
            if winner.ballot.verdict and not answer.ballot.verdict:
                answer.status = Status.REJECTED
            elif answer is not winner and answer.eligible:
                answer.status = Status.OUTVOTED
