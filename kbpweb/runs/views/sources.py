"""Pages for what a run takes from elsewhere: other extractors' responses, and the reference KB."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from extraction.formats.claims import read_claims
from extraction.formats.facts import read_facts
from extraction.formats.files import File, one_line
from extraction.slots import SLOTS
from kbpweb.corpus.access import collection_view
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.previews import SHOWN_ROWS, Outcome, preview_or_store
from kbpweb.runs.external import import_responses, remove_pipeline
from kbpweb.runs.fills import import_facts
from kbpweb.runs.forms import FactsForm, ResponsesForm


@collection_view(Role.ADMIN)
def import_claims(request: HttpRequest, collection: Collection) -> HttpResponse:
    return preview_or_store(request, collection, ResponsesForm, _store_claims)


def _store_claims(collection: Collection, name: str, file: File, pipeline: str) -> Outcome:
    claims = read_claims(name, file)
    report = import_responses(collection, pipeline, claims, name)
    return Outcome(
        report.stored,
        ["Line", "Query", "Slot", "Value", "Document"],
        [(c.line, c.query, SLOTS[c.slot].label, c.value, c.document_id) for c in claims[:SHOWN_ROWS]],
        report.notes(),
        url=reverse("runs:list", args=[collection.pk]),
        next_step="Start a run to score them.",
    )


@collection_view(Role.ADMIN)
@require_POST
def remove_claims(request: HttpRequest, collection: Collection) -> HttpResponse:
    pipeline = one_line(request.POST.get("pipeline", ""))
    remove_pipeline(collection, pipeline)
    messages.success(request, f"The responses of {pipeline} are removed. The next run drops their evidence.")
    return redirect("runs:list", collection.pk)


@collection_view(Role.ADMIN)
def import_reference(request: HttpRequest, collection: Collection) -> HttpResponse:
    return preview_or_store(request, collection, FactsForm, _store_facts)


def _store_facts(collection: Collection, name: str, file: File, replace: bool) -> Outcome:
    facts = read_facts(name, file)
    return Outcome(
        import_facts(collection, facts, replace),
        ["Name", "Slot", "Value"],
        [(fact.name, SLOTS[fact.slot].label, fact.value) for fact in facts[:SHOWN_ROWS]],
        url=reverse("runs:list", args=[collection.pk]),
    )
