"""Who judged what, and how well they agree."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Max, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render

from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view, require
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.views.pages import form_status
from kbpweb.review import queues
from kbpweb.review.agreement import agreements
from kbpweb.review.models import Judgment, Policy
from kbpweb.runs.models import Verdict


class PolicyForm(forms.Form):
    second_opinion_percent = forms.IntegerField(label="Share of judged fills (%)", min_value=0, max_value=100)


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
