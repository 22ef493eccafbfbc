"""The confidence model's training rows, derived from verdicts."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q

from extraction.confidence.fitting import Example
from extraction.records import Features
from kbpweb.corpus.models import Collection
from kbpweb.runs.models import MANUAL, Response, Verdict

IS_CORRECT: dict[str, bool] = {Verdict.CORRECT: True, Verdict.WRONG: False, Verdict.INEXACT: False}


@dataclass(frozen=True)
class Label:
    response_id: int
    fill_id: int
    query_id: int
    features: Features
    correct: bool
    inherited: bool  # From the fill's verdict, and not from one on this evidence.
    weight: float

    def example(self) -> Example:
        return Example(self.features, self.correct, str(self.query_id), self.weight)


def labels(collection: Collection) -> list[Label]:
    """Label each response with its fill's verdict, unless its own evidence was rejected. Unjudged is not wrong."""
    judged = collection.fills.filter(Q(verdict__in=IS_CORRECT) | ~Q(rejected_evidence=[]))
    fills = {row[0]: row[1:] for row in judged.values_list("pk", "query_id", "verdict", "rejected_evidence")}
    responses = list(
        Response.objects.filter(fill__in=judged.values("pk"))
        .exclude(pipeline=MANUAL)
        .order_by("pk")
        .values_list("pk", "fill_id", "features", "document_id", "evidence_start", "evidence_end")
    )
    sharing = Counter(response[1] for response in responses)
    found = []
    for pk, fill_id, features, *place in responses:
        if fill_id not in fills:  # Judged between the two reads.
            continue
        query_id, verdict, rejected = fills[fill_id]
        if place in rejected:
            found.append(Label(pk, fill_id, query_id, features, correct=False, inherited=False, weight=1.0))
        elif verdict in IS_CORRECT:
            # One verdict is one label's worth of knowledge, however many responses inherit it.
            found.append(Label(pk, fill_id, query_id, features, IS_CORRECT[verdict], True, 1 / sharing[fill_id]))
    return found
