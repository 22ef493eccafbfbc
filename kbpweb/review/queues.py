"""The queues: which fills each one holds, and in what order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from kbpweb.accounts.models import User
from kbpweb.corpus.locks import Lock, lock
from kbpweb.corpus.models import Collection
from kbpweb.review import audit
from kbpweb.review.filters import OPEN, FillFilter
from kbpweb.review.models import Doubt, Judgment, Policy, Queue
from kbpweb.review.paging import Stream
from kbpweb.runs.models import IS_CORRECT, Fill, Verdict

PURPOSES = {
    Queue.RANKED: "",
    Queue.UNCERTAIN: "The fills nearest 50%, from which the model learns most.",
    Queue.AUDIT: "Fills drawn at random, with their confidence hidden. Precision is measured on these alone.",
    Queue.DOUBTED: "Verdicts that a model trained without them disagrees with. Each retraining renews this queue.",
    Queue.SECOND: "A share of what others have judged, with their verdict hidden.",
    Queue.DISPUTED: "Fills on which independent verdicts differ. A verdict given here settles the dispute.",
}
BLIND_QUEUES = (Queue.AUDIT, Queue.SECOND)


@dataclass(frozen=True)
class Listing:
    streams: list[Stream]
    distance: Callable[[float], float] = float  # Merges the streams, least first.
    exclusive: bool = True  # Leaves out what other reviewers hold.


def open_fills(collection: Collection) -> QuerySet[Fill]:
    """The fills that the review list shows by default."""
    return collection.fills.filter(OPEN)


def listing(queue: str, collection: Collection, filters: FillFilter, user: User) -> Listing:
    match queue:
        case Queue.UNCERTAIN:
            fills = filters.narrow(collection, open_fills(collection))
            halves = [Stream(fills.filter(confidence__lt=0.5)), Stream(fills.filter(confidence__gte=0.5), rising=True)]
            return Listing(halves, lambda confidence: abs(confidence - 0.5))
        case Queue.AUDIT:
            drawn = collection.fills.filter(verdict="", draws__audit=collection.audits.order_by("-pk").values("pk")[:1])
            return Listing([Stream(drawn.annotate(turn=F("draws__pk")), "turn", rising=True)])
        case Queue.DOUBTED:
            # A verdict given here answers the doubt, even if it is the same verdict again.
            answers = Judgment.objects.standing().filter(fill=OuterRef("pk"), queue=Queue.DOUBTED)
            doubted = collection.fills.filter(~Exists(answers), doubt__verdict=F("verdict"))
            return Listing([Stream(filters.narrow(collection, doubted).annotate(weight=F("doubt__weight")), "weight")])
        case Queue.SECOND:
            return Listing([Stream(_wanting_second_opinion(collection, user), "pk", rising=True)])
        case Queue.DISPUTED:
            return Listing([Stream(filters.narrow(collection, collection.fills.filter(verdict=Verdict.DISPUTED)))])
    return Listing([Stream(filters.fills(collection))], exclusive=filters.asks_for_open)


def remarks(queue: str, fill_ids: Sequence[int]) -> list[tuple[int, str]]:
    """Say why fills are in a queue, where their rows do not show it."""
    if queue == Queue.DISPUTED:
        judgments = Judgment.objects.standing().on_fills().filter(fill__in=fill_ids).select_related("reviewer")
        return [(judgment.fill_id, f"{judgment.author}: {judgment.verdict}") for judgment in judgments.order_by("pk")]
    if queue == Queue.DOUBTED:
        return [(doubt.fill_id, f"held out: {doubt.score:.0%}") for doubt in Doubt.objects.filter(fill__in=fill_ids)]
    return []


def second_opinion_percent(collection: Collection) -> int:
    return (Policy.objects.filter(collection=collection).first() or Policy()).second_opinion_percent


@transaction.atomic
def draw_more(collection: Collection, count: int) -> bool:
    lock(Lock.DRAWS, collection.pk)
    return bool(audit.draw(collection, count))


def _wanting_second_opinion(collection: Collection, user: User) -> QuerySet[Fill]:
    judgments = Judgment.objects.standing().on_fills().filter(fill=OuterRef("pk"))
    return (
        collection.fills.filter(verdict__in=IS_CORRECT, by_hand=False)
        .exclude(best_response=None)
        # Multiplying by the golden ratio scatters ids evenly, so the share needs no stored draw.
        .alias(lot=F("pk") * 618_033 % 1_000_000)
        .filter(lot__lt=second_opinion_percent(collection) * 10_000)
        .filter(Exists(judgments.filter(source="")))
        .exclude(Exists(judgments.filter(reviewer=user)))
        .exclude(Exists(judgments.filter(queue__in=[Queue.SECOND, Queue.DISPUTED])))
    )
