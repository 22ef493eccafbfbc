"""Who judged what, and how well they agree."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Exists, Max, OuterRef, Q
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


class PolicyForm(forms.Form):
    second_opinion_percent = forms.IntegerField(label="Share of judged fills (%)", min_value=0, max_value=100)


@require_safe
@collection_view()
def history(request: SignedInRequest, collection: Collection) -> HttpResponse:
    judgments = Judgment.objects.filter(collection=collection, batch=None, undoes=None)
    if (before := request.GET.get("before", "")).isdecimal() and len(before) < 19:
        judgments = judgments.filter(pk__lt=before)
    page = list(judgments.select_related("fill__query", "reviewer", "undoing").order_by("-pk")[: HISTORY_PAGE + 1])
    batches = collection.batches.select_related("reviewer").annotate(
        size=Count("judgments"), stands=Exists(Judgment.objects.standing().filter(batch=OuterRef("pk")))
    )
    context = {
        "collection": collection,
        "judgments": page[:HISTORY_PAGE],
        "before": page[-2].pk if len(page) > HISTORY_PAGE else None,
        "batches": [] if before else batches.order_by("-pk"),
    }
    return render(request, "review/history.html", context)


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
