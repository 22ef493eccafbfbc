"""The page of the paper's experiments."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from extraction.errors import InputError
from extraction.evaluation.tables import Report, summary, tables
from kbpweb.corpus.access import collection_view, require
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.views.pages import form_status
from kbpweb.learning.charts import Chart, Point, Series
from kbpweb.learning.forms import EvaluationForm
from kbpweb.learning.scheduling import start_evaluation


@require_http_methods(["GET", "HEAD", "POST"])
@collection_view()
def evaluation(request: HttpRequest, collection: Collection) -> HttpResponse:
    form = EvaluationForm()
    if request.method == "POST":
        require(collection, Role.REVIEWER)
        form = EvaluationForm(request.POST, request.FILES)
        if form.is_valid():
            try:
                start_evaluation(collection, *form.cleaned_data["key"])
            except InputError as error:
                messages.error(request, str(error))
            return redirect("learning:evaluation", collection.pk)
    evaluations = collection.evaluations.select_related("job").defer("key").order_by("pk")
    latest, shown = evaluations.last(), evaluations.filter(report__isnull=False).last()
    job = latest.job if latest else None
    context = {"collection": collection, "form": form, "job": job, "changing": job and not job.finished, "shown": shown}
    context |= _figures(shown.report) if shown and shown.report else {}
    return render(request, "learning/evaluation.html", context, status=form_status(form))


def _figures(report: Report) -> dict[str, Any]:
    sweep = [row for row in report["tau"] if row["fills"]]
    measures = {"Precision": "precision", "Recall": "recall", "F-measure": "f1"}
    by_tau = [
        Series(name, [Point(r["tau"], r[measure], f"{name} {r[measure]:.3f} at τ = {r['tau']}") for r in sweep])
        for name, measure in measures.items()
    ]
    by_interval = [
        Point(row["from"] + 0.05, row["precision"], f"{row['precision']:.3f} over {row['fills']:,} fills")
        for row in report["intervals"]
    ]
    texts = tables(report)
    figures = [
        (texts.pop("tau"), Chart("Precision, recall and F-measure against τ", "τ", "Score", by_tau)),
        (
            texts.pop("intervals"),
            Chart("Precision by interval", "Confidence", "Precision", [Series("", by_interval)], diagonal=True),
        ),
    ]
    headline = [texts.pop("voting"), texts.pop("ranking")]
    return {"summary": summary(report), "headline": headline, "figures": figures, "tables": list(texts.values())}
