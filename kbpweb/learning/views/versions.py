"""The model page: retraining, each version, and the way back."""

from django.contrib import messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from extraction.confidence.wording import describe_feature
from extraction.errors import InputError
from kbpweb.corpus.access import collection_view
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.views.pages import page_of
from kbpweb.learning import scheduling
from kbpweb.learning.forms import ScheduleForm
from kbpweb.learning.models import Retraining
from kbpweb.review.models import Queue
from kbpweb.runs.scoring import live_version

VERSIONS_A_PAGE = 25


@collection_view()
def model(request: HttpRequest, collection: Collection) -> HttpResponse:
    schedule = scheduling.schedule_of(collection)
    context = {
        "collection": collection,
        "schedule": schedule,
        "changing": schedule.busy,
        "form": ScheduleForm(instance=schedule),
        "live": _live_number(collection),
        "judged": collection.fills.exclude(verdict="").count(),
        "new_labels": scheduling.new_labels(schedule).count(),
        "page": page_of(request, _retrainings(collection), VERSIONS_A_PAGE),
    }
    return render(request, "learning/model.html", context)


@collection_view()
def version(request: HttpRequest, collection: Collection, number: int) -> HttpResponse:
    retraining = get_object_or_404(_retrainings(collection), version__number=number)
    fills = collection.fills.select_related("query").in_bulk([move[0] for move in retraining.moved_fills])
    last = retraining.last_judgment
    used = collection.judgments.filter(pk__lte=last, undoes=None).exclude(undoing__pk__lte=last)
    by_queue = used.values_list("queue").annotate(count=Count("pk")).order_by("-count")
    context = {
        "collection": collection,
        "schedule": scheduling.schedule_of(collection),
        "retraining": retraining,
        "live": _live_number(collection),
        "sources": [(Queue(queue).label, count) for queue, count in by_queue],
        "features": [(describe_feature(name), *rest) for name, *rest in retraining.moved_features],
        "fills": [(fills[pk], 100 * old, 100 * new) for pk, old, new in retraining.moved_fills if pk in fills],
    }
    return render(request, "learning/version.html", context)


@require_POST
@collection_view(Role.REVIEWER)
def retrain(request: HttpRequest, collection: Collection) -> HttpResponse:
    scheduling.start_retraining(collection, request.user.pk)
    return redirect("learning:model", collection.pk)


@require_POST
@collection_view(Role.ADMIN)
def restore(request: HttpRequest, collection: Collection, number: int | None = None) -> HttpResponse:
    chosen = None if number is None else get_object_or_404(_retrainings(collection), version__number=number).version
    try:
        scheduling.start_restoring(collection, chosen)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("learning:model", collection.pk)


@require_POST
@collection_view(Role.ADMIN)
def schedule(request: HttpRequest, collection: Collection) -> HttpResponse:
    form = ScheduleForm(request.POST, instance=scheduling.schedule_of(collection))
    if form.is_valid():
        form.instance.save(update_fields=["retrain_after"])
        messages.success(request, "Saved.")
    else:
        messages.error(request, f"Not saved. {form.errors['retrain_after'][0]}")
    return redirect("learning:model", collection.pk)


def _live_number(collection: Collection) -> int | None:
    return live_version(collection).values_list("number", flat=True).first()


def _retrainings(collection: Collection) -> QuerySet[Retraining]:
    return (
        Retraining.objects.filter(version__collection=collection)
        .select_related("version", "previous", "started_by")
        .defer("verdicts", "version__weights", "previous__weights")
        .order_by("-version__number")
    )
