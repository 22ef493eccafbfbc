"""What a fill's judgments come to."""

from collections.abc import Sequence

from kbpweb.review.models import Judgment
from kbpweb.runs.models import IS_CORRECT, Verdict


def standing(judgments: Sequence[Judgment]) -> list[Judgment]:
    undone = {judgment.undoes_id for judgment in judgments}
    return [judgment for judgment in judgments if not judgment.undoes_id and judgment.pk not in undone]


def fill_verdict(judgments: Sequence[Judgment]) -> str:
    """Combine standing judgments, oldest first.

    Someone who saw the verdict overrules it. Someone who did not adds an opinion, and opinions that differ on
    whether the fill is correct make a dispute.
    """
    opinions: dict[tuple[int | None, str], str] = {}
    for judgment in judgments:
        if judgment.document_id is None:
            if not judgment.blind:
                opinions.clear()
            author = (judgment.reviewer_id, judgment.source)
            opinions.pop(author, None)
            opinions[author] = judgment.verdict
    decided = [verdict for verdict in opinions.values() if verdict in IS_CORRECT]
    if len({IS_CORRECT[verdict] for verdict in decided}) > 1:
        return Verdict.DISPUTED
    if decided:
        return decided[-1]
    return Verdict.UNSURE if opinions else ""


def rejected_evidence(judgments: Sequence[Judgment]) -> list[list[int | None]]:
    places = (judgment.place for judgment in judgments if judgment.document_id is not None)
    return list(map(list, dict.fromkeys(places)))
