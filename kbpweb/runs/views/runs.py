from collections.abc import Callable

from django.contrib import messages
from django.db.models import Count, Max, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from extraction.errors import InputError
from kbpweb.accounts.models import User
from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view, require
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.views.pages import form_status, page_of, posted
from kbpweb.runs.external import imported_pipelines
from kbpweb.runs.forms import RunForm
from kbpweb.runs.models import Fill, Learned, Run
from kbpweb.runs.starting import cancel_run, retry_run, start_run
from kbpweb.runs.unanswered import unanswered_note


@collection_view()
def overview(request: SignedInRequest, collection: Collection) -> HttpResponse:
    census = collection.census()
    finished = collection.runs.filter(state=Run.State.DONE, query_ids=None).first()
    changes = (census.changed_at, collection.queries.aggregate(latest=Max("created_at"))["latest"])
    context = {
        "collection": collection,
        "run": collection.runs.first(),
        "documents": census.documents,
        "queries": collection.queries.count(),
        "is_behind": any(at and (not finished or at > finished.created_at) for at in changes),
        "fills": collection.fills.aggregate(
            found=Count("pk", filter=~Q(status=Fill.Status.UNSUPPORTED)),
            chosen=Count("pk", filter=Q(status=Fill.Status.CHOSEN)),
            judged=Count("pk", filter=~Q(verdict="")),
        ),
    }
    return render(request, "runs/overview.html", context)


@collection_view()
def runs(request: SignedInRequest, collection: Collection) -> HttpResponse:
    form = RunForm(posted(request), initial={"system": collection.system})
    if form.is_bound:
        require(collection, Role.ADMIN)
    if form.is_valid():
        return _started(request, collection, lambda user: start_run(collection, user, **form.cleaned_data))
    page = page_of(request, collection.runs.select_related("started_by"))
    context = {
        "collection": collection,
        "form": form,
        "page": page,
        "learned": Learned.objects.filter(collection=collection).defer("data").first(),
        "pipelines": imported_pipelines(collection),
        "facts": collection.reference_facts.count(),
    }
    return render(request, "runs/list.html", context, status=form_status(form))


@collection_view()
def run(request: SignedInRequest, collection: Collection, run_id: int) -> HttpResponse:
    shown = get_object_or_404(collection.runs, pk=run_id)
    is_latest, is_done = shown == collection.runs.first(), shown.state == Run.State.DONE
    context = {
        "collection": collection,
        "run": shown,
        "has_fills": collection.fills.exists(),
        "is_first": shown == collection.runs.last(),
        "is_latest": is_latest,
        "new_fills": collection.fills.filter(first_run=shown).count() if is_done else None,
        "unanswered": unanswered_note(shown) if is_latest and is_done else "",
    }
    return render(request, "runs/run.html", context)


@collection_view(Role.ADMIN)
@require_POST
def cancel(request: SignedInRequest, collection: Collection, run_id: int) -> HttpResponse:
    cancelled = get_object_or_404(collection.runs, pk=run_id)
    if not cancel_run(cancelled):
        messages.warning(request, "The run has read all its documents, so it is too late to cancel.")
    return redirect(cancelled)


@collection_view(Role.ADMIN)
@require_POST
def retry(request: SignedInRequest, collection: Collection, run_id: int) -> HttpResponse:
    earlier = get_object_or_404(collection.runs, pk=run_id)
    return _started(request, collection, lambda user: retry_run(earlier, user))


def _started(request: SignedInRequest, collection: Collection, start: Callable[[User], Run]) -> HttpResponse:
    try:
        return redirect(start(request.user))
    except InputError as error:
        messages.error(request, f"No run was started: {error.cause}.")
        return redirect("runs:list", collection.pk)
