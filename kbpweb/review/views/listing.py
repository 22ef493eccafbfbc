"""The review list, which is also the judging screen."""

import uuid
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from extraction.slots import SLOTS
from extraction.systems import SYSTEMS
from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view
from kbpweb.corpus.models import Collection
from kbpweb.corpus.views.pages import form_status
from kbpweb.review import details, leases, queues
from kbpweb.review.filters import SLOT_GROUPS, VERDICT_CHOICES, FillFilter
from kbpweb.review.models import Queue
from kbpweb.review.pages import read_page
from kbpweb.review.rows import percent, rows, standing
from kbpweb.runs.models import IS_CANDIDATE

MOST_COUNTED = 1000  # Counting further would make the page slower as the table grows.
MOST_RIVALS = 20


@never_cache
@require_safe
@collection_view()
def review_list(request: SignedInRequest, collection: Collection) -> HttpResponse:
    queue = _queue(request)
    blind = queue in queues.BLIND_QUEUES
    filters = FillFilter({} if blind else request.GET)
    page_id = _page_id(request)
    context: dict[str, Any] = {"collection": collection, "queue": queue, "blind": blind, "page_id": page_id}
    if filters.is_valid():
        page = read_page(collection, request.user, queue, filters, page_id, request.GET.get("after", ""))
        holders = {} if page.exclusive else leases.holders(page.fill_ids, request.user)
        shown = {int(row.id): row for row in rows(collection, page.fill_ids, blind, holders)}
        for pk, remark in queues.remarks(queue, list(shown)):
            shown[pk].notes.append(remark)
        context |= {"page": page, "rows": list(shown.values())}
        if page.exclusive and not page.next:
            context["with_others"] = leases.count_with_others(collection, request.user)
        if "page" in request.GET:
            return render(request, "review/page.html", context)
        if queue in (Queue.RANKED, Queue.UNCERTAIN) and not filters.chosen:
            context["open_count"] = queues.open_fills(collection).order_by("-confidence")[: MOST_COUNTED + 1].count()
        if query_id := filters.chosen.get("query"):
            context["query"] = collection.queries.filter(pk=query_id).first()
    context |= {
        "filters": filters,
        "purpose": queues.PURPOSES[queue],
        "most_counted": MOST_COUNTED,
        "slot_groups": SLOT_GROUPS,
        "verdict_choices": VERDICT_CHOICES,
        "pipelines": SYSTEMS[collection.system].pipelines,
    }
    return render(request, "review/list.html", context, status=form_status(filters))


@never_cache
@require_safe
@collection_view()
def fill_details(request: SignedInRequest, collection: Collection, pk: int) -> HttpResponse:
    fill = get_object_or_404(collection.fills, pk=pk)
    blind = _queue(request) in queues.BLIND_QUEUES
    context: dict[str, Any] = {"collection": collection, "fill": fill, "slot": SLOTS[fill.slot], "blind": blind}
    context["passages"] = details.passages(fill, blind)
    if not blind:
        others = fill.query.fills.filter(slot=fill.slot).exclude(pk=pk)
        others = others.filter(IS_CANDIDATE).order_by("-confidence")[:MOST_RIVALS]
        context |= {
            "rivals": [
                (f, percent(f.confidence), f.verdict or standing(f.verdict, f.status, f.confidence)) for f in others
            ],
            "reasons": details.reasons(fill),
            "history": fill.judgments.select_related("reviewer", "undoing", "correction__fill").order_by("pk"),
        }
    return render(request, "review/details.html", context)


def _queue(request: SignedInRequest) -> Queue:
    name = request.GET.get("queue", "")
    return Queue(name) if name in queues.PURPOSES else Queue.RANKED


def _page_id(request: SignedInRequest) -> uuid.UUID:
    try:
        return uuid.UUID(request.GET.get("page", ""))
    except ValueError:
        return uuid.uuid4()
