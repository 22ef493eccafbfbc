"""The page that says when reviewing can stop."""

from typing import Any

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from extraction.confidence.stopping import State
from kbpweb.corpus.access import collection_view
from kbpweb.corpus.models import Collection, Role
from kbpweb.learning.charts import Chart, Point, Series
from kbpweb.learning.estimates import Estimate, precision_by_yield, reliability
from kbpweb.learning.forms import PrecisionForm
from kbpweb.review.audit import Progress, aimed_precision, current_progress, forecast, start_audit
from kbpweb.review.queues import open_fills


@collection_view()
def stopping(request: HttpRequest, collection: Collection) -> HttpResponse:
    progress = current_progress(collection)
    aimed = aimed_precision(collection)
    form = PrecisionForm({"precision": request.GET.get("precision", f"{100 * aimed:g}")})
    precision = form.cleaned_data["precision"] if form.is_valid() else aimed
    waiting = open_fills(collection).count()
    context = {"collection": collection, "form": form, "percent": f"{100 * precision:g}", "waiting": waiting}
    context |= _findings(progress, precision) if progress else {}
    return render(request, "learning/stopping.html", context, status=200 if form.is_valid() else 400)


@require_POST
@collection_view(Role.REVIEWER)
def aim(request: HttpRequest, collection: Collection) -> HttpResponse:
    """Steer the audit's next draws towards a precision, starting the first audit if need be."""
    form = PrecisionForm(request.POST)
    if not form.is_valid():
        messages.error(request, f"Precision: {form.errors['precision'][0]}")
    elif audit := collection.audits.defer("ranking").order_by("pk").last():
        audit.precision = form.cleaned_data["precision"]
        audit.save(update_fields=["precision"])
    else:
        start_audit(collection, form.cleaned_data["precision"])
    return redirect("learning:stopping", collection.pk)


@require_POST
@collection_view(Role.ADMIN)
def restart(request: HttpRequest, collection: Collection) -> HttpResponse:
    if start_audit(collection):
        messages.success(request, "A new audit has begun, on the fills and confidences as they are now.")
    return redirect("learning:stopping", collection.pk)


def _findings(progress: Progress, precision: float) -> dict[str, Any]:
    frozen, states = progress.frozen, progress.states
    by_interval, by_yield = reliability(progress), precision_by_yield(progress)
    return {
        "audit": progress.audit,
        "acceptance": frozen.accept(states, precision),
        "forecast": forecast(progress, precision),
        "size": len(states),
        "audited": int(np.sum(progress.drawn & (states > State.ASIDE))),
        "outside": open_fills(progress.audit.collection).filter(pk__gt=progress.fill_ids.max()).count(),
        "by_yield": by_yield,
        "reliability_chart": Chart(
            "Reliability",
            "Confidence",
            "Precision",
            [Series("Audit", [_point(estimate.mean, estimate) for estimate in by_interval])],
            diagonal=True,
        ),
        "yield_chart": Chart(
            "Precision against yield",
            "Fills above the threshold",
            "Precision",
            [Series("Audit", [_point(estimate.fills, estimate) for estimate in by_yield])],
            count=max(int(frozen.is_answer.sum()), 1),
            level=precision,
        ),
        "plotted": bool(by_interval),
    }


def _point(x: float, estimate: Estimate) -> Point:
    label = f"{estimate.correct:,} of {estimate.audited:,} audited are correct, among {estimate.fills:,} fills"
    return Point(x, estimate.precision, label, estimate.interval)
