"""Who judged what, and how well they agree."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view, require
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.views.pages import form_status
from kbpweb.review import queues
from kbpweb.review.agreement import agreements
from kbpweb.review.models import Judgment, Policy
from kbpweb.runs.models import Verdict

HISTORY_PAGE = 50
BATCHES_A_PAGE = 10


class PolicyForm(forms.Form):
    second_opinion_percent = forms.IntegerField(label="Share of judged fills (%)", min_value=0, max_value=100)


@require_safe
@collection_view()
def history(request: SignedInRequest, collection: Collection) -> HttpResponse:
    judgments = Judgment.objects.filter(collection=collection, batch=None, undoes=None)
    judgments = judgments.select_related("fill__query", "reviewer", "undoing")
    batches = collection.batches.select_related("reviewer").annotate(
        size=Count("judgments"), stands=Exists(Judgment.objects.standing().filter(batch=OuterRef("pk")))
    )
    before, batches_before = request.GET.get("before", ""), request.GET.get("batches_before", "")
    context: dict[str, Any] = {"collection": collection}
    if not batches_before:
        context["judgments"], context["before"] = _latest(judgments, before, HISTORY_PAGE)
    if not before:
        context["batches"], context["batches_before"] = _latest(batches, batches_before, BATCHES_A_PAGE)
    return render(request, "review/history.html", context)


def _latest(rows: QuerySet[Any], before: str, size: int) -> tuple[list[Any], int | None]:
    """A page of rows, and the `before` of the next if there is one."""
    if before.isdecimal() and len(before) < 19:
        rows = rows.filter(pk__lt=before)
    page = list(rows.order_by("-pk")[: size + 1])
    return page[:size], page[-2].pk if len(page) > size else None


@collection_view()
def team(request: SignedInRequest, collection: Collection) -> HttpResponse:
    form = PolicyForm(initial={"second_opinion_percent": queues.second_opinion_percent(collection)})
    if request.method == "POST":
        require(collection, Role.ADMIN)
        form = PolicyForm(request.POST)
        if form.is_valid():
            Policy.objects.update_or_create(collection=collection, defaults=form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("review:team", collection.pk)
    judgments = Judgment.objects.standing().on_fills().filter(collection=collection)
    authors = judgments.values("reviewer__username", "source").annotate(
        count=Count("pk"), correct=Count("pk", Q(verdict=Verdict.CORRECT)), latest=Max("created_at")
    )
    context = {
        "collection": collection,
        "form": form,
        "authors": authors.order_by("-count"),
        "agreements": agreements(collection).items(),
        "disputes": collection.fills.filter(verdict=Verdict.DISPUTED).count(),
    }
    return render(request, "review/team.html", context, status=form_status(form))
