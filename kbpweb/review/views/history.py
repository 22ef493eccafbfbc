"""The judgments and batches of a collection, latest first."""

from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view
from kbpweb.corpus.models import Collection
from kbpweb.corpus.views.pages import number_of
from kbpweb.review.models import Judgment

HISTORY_PAGE = 50
BATCHES_A_PAGE = 10


@require_safe
@collection_view()
def history(request: SignedInRequest, collection: Collection) -> HttpResponse:
    judgments = Judgment.objects.filter(collection=collection, batch=None, undoes=None)
    judgments = judgments.select_related("fill__query", "reviewer", "undoing")
    batches = collection.batches.select_related("reviewer").annotate(
        size=Count("judgments"), stands=Exists(Judgment.objects.standing().filter(batch=OuterRef("pk")))
    )
    before, batches_before = number_of(request, "before"), number_of(request, "batches_before")
    context: dict[str, Any] = {"collection": collection}
    if batches_before is None:
        context["judgments"], context["before"] = _latest(judgments, before, HISTORY_PAGE)
    if before is None:
        context["batches"], context["batches_before"] = _latest(batches, batches_before, BATCHES_A_PAGE)
    return render(request, "review/history.html", context)


def _latest(rows: QuerySet[Any], before: int | None, size: int) -> tuple[list[Any], int | None]:
    """A page of rows, and the `before` of the next if there is one."""
    if before is not None:
        rows = rows.filter(pk__lt=before)
    page = list(rows.order_by("-pk")[: size + 1])
    return page[:size], page[-2].pk if len(page) > size else None
