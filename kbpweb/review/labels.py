"""The confidence model's training rows, derived from verdicts."""

from dataclasses import dataclass

from django.db.models import Q

from extraction.records import Features
from kbpweb.corpus.models import Collection
from kbpweb.runs.models import IS_CORRECT, MANUAL, Response


@dataclass(frozen=True)
class Label:
    """One response's row."""

    fill_id: int
    query_id: int
    features: Features
    correct: bool
    inherited: bool  # From the fill's verdict, and not from one on this evidence.


def labels(collection: Collection) -> list[Label]:
    """Label each response with its fill's verdict, unless its own evidence was rejected. Unjudged is not wrong."""
    judged = collection.fills.filter(Q(verdict__in=IS_CORRECT) | ~Q(rejected_evidence=[]))
    responses = Response.objects.filter(fill__in=judged).exclude(pipeline=MANUAL).order_by("pk")
    of_the_fill = ("fill_id", "fill__query_id", "fill__verdict", "fill__rejected_evidence")
    found = []
    for fill_id, query_id, verdict, rejected, features, *place in responses.values_list(
        *of_the_fill, "features", "document_id", "evidence_start", "evidence_end"
    ):
        if place in rejected:
            found.append(Label(fill_id, query_id, features, correct=False, inherited=False))
        elif verdict in IS_CORRECT:
            found.append(Label(fill_id, query_id, features, IS_CORRECT[verdict], inherited=True))
    return found
