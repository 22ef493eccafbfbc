"""Previewing, giving and undoing a bulk verdict."""

import uuid

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view
from kbpweb.corpus.models import Collection, Role
from kbpweb.review.bulk import BULK_LIMIT, judge_in_bulk
from kbpweb.review.filters import FillFilter
from kbpweb.review.judging import Refused, undo_batch
from kbpweb.review.leases import held_by_another
from kbpweb.review.rows import rows
from kbpweb.runs.models import Verdict


class BulkForm(forms.Form):
    token = forms.UUIDField()
    verdict = forms.ChoiceField(choices=[(verdict, verdict) for verdict in (Verdict.CORRECT, Verdict.WRONG)])


@never_cache
@collection_view(Role.REVIEWER)
def bulk(request: SignedInRequest, collection: Collection) -> HttpResponse:
    if request.method == "POST":
        return _give(request, collection)
    filters = FillFilter(request.GET)
    if not filters.is_valid():
        raise BadRequest
    fills = filters.fills(collection).exclude(held_by_another(request.user)).order_by("-confidence", "-pk")
    fill_ids = list(fills.values_list("pk", flat=True)[: BULK_LIMIT + 1])
    context = {
        "collection": collection,
        "rows": rows(collection, fill_ids[:BULK_LIMIT]),
        "has_more": len(fill_ids) > BULK_LIMIT,
        "token": uuid.uuid4(),
    }
    return render(request, "review/bulk.html", context)


@require_POST
@collection_view(Role.REVIEWER)
def undo_bulk(request: SignedInRequest, collection: Collection, pk: int) -> HttpResponse:
    batch = get_object_or_404(collection.batches, pk=pk)
    if batch.reviewer_id != request.user.pk and not collection.can_admin:
        raise PermissionDenied("Only an admin can undo someone else's batch.")
    count = undo_batch(batch, request.user)
    messages.success(request, f"Undid {count} verdict{pluralize(count)}.")
    return redirect("review:history", collection.pk)


def _give(request: SignedInRequest, collection: Collection) -> HttpResponse:
    form = BulkForm(request.POST)
    ticked = [entry.partition(":") for entry in request.POST.getlist("fill")]
    if not form.is_valid() or len(ticked) > BULK_LIMIT or not all(pk.isdecimal() for pk, _, _ in ticked):
        raise BadRequest
    if not ticked:
        messages.warning(request, "No fill was ticked, so nothing was judged.")
        return redirect(request.get_full_path())
    previewed = {int(pk): verdict for pk, _, verdict in ticked}
    try:
        batch = judge_in_bulk(collection, previewed, request.user, **form.cleaned_data)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(request.get_full_path())
    count = batch.judgments.count()
    messages.success(request, f"Marked {count} fill{pluralize(count)} {form.cleaned_data['verdict']}.")
    if left := len(previewed) - count:
        messages.warning(request, f"Left {left} alone that had been judged since the preview.")
    return redirect("review:history", collection.pk)
