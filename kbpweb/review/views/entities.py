"""An entity's infobox."""

import uuid

from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from extraction.slots import slots_of
from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view
from kbpweb.corpus.models import Collection
from kbpweb.corpus.views.pages import page_of
from kbpweb.review import leases
from kbpweb.review.filters import OPEN
from kbpweb.review.rows import rows
from kbpweb.runs.models import IS_CANDIDATE, Fill

MOST_FILLS = 500
DOCUMENTS_A_PAGE = 20


@never_cache
@require_safe
@collection_view()
def entity(request: SignedInRequest, collection: Collection, pk: int) -> HttpResponse:
    query = get_object_or_404(collection.queries, pk=pk)
    fills = query.fills.filter(IS_CANDIDATE)
    ranked = fills.alias(other=~Q(status=Fill.Status.CHOSEN)).order_by("other", "-confidence", "-pk")
    statuses = dict(ranked.values_list("pk", "status")[:MOST_FILLS])
    page_id = uuid.uuid4()
    if collection.can_review:
        leases.claim(list(fills.filter(OPEN, pk__in=statuses).values_list("pk", "verdict")), request.user, page_id)
    shown = rows(collection, list(statuses), holders=leases.holders(list(statuses), request.user))
    slots = []
    for slot in slots_of(query.type):
        candidates = [row for row in shown if row.slot == slot.name]
        answers = [row for row in candidates if statuses[int(row.id)] == Fill.Status.CHOSEN]
        slots.append((slot, answers, candidates[len(answers) :]))
    namesakes = query.namesakes.filter(document__external_id=OuterRef("external_id"))
    documents = collection.documents.filter(pk__in=query.readings.values("document")).defer("text", "raw_offsets")
    documents = documents.annotate(is_namesake=Exists(namesakes)).order_by("external_id")
    context = {
        "collection": collection,
        "query": query,
        "slots": [entry for entry in slots if entry[1] or entry[2]],
        "empty_slots": [slot for slot, answers, others in slots if not answers and not others],
        "is_cut": len(statuses) == MOST_FILLS,
        "page": page_of(request, documents, DOCUMENTS_A_PAGE),
        "page_id": page_id,
    }
    return render(request, "review/entity.html", context)
