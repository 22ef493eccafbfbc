"""A document's page, on which a reviewer adds the fills that a run missed."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from extraction.records import Span
from extraction.slots import slots_of
from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view, require
from kbpweb.corpus.models import Collection, Document, Role
from kbpweb.corpus.views.pages import number_of, posted
from kbpweb.queries.models import Query
from kbpweb.review.additions import add_fill
from kbpweb.review.highlighting import highlight
from kbpweb.review.judging import Refused
from kbpweb.runs.models import Reading, Response
from kbpweb.runs.namesakes import set_namesake


class AdditionForm(forms.Form):
    slot = forms.ChoiceField()
    value = forms.CharField(help_text="Select it in the text. You can then tidy it.")
    # The selection, in code points, and the words that the browser saw there.
    start = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)
    end = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)
    selected = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, query: Query, document: Document, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.document = document
        choices = [("", "Choose a slot"), *((slot.name, slot.label) for slot in slots_of(query.type))]
        self.fields["slot"].choices = choices  # type: ignore[attr-defined]

    @property
    def span(self) -> Span | None:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        return None if start is None or end is None else Span(start, end)

    def clean(self) -> None:
        # Forms rewrite line breaks, so only the words are compared.
        if self.span and self.span.cut(self.document.text).split() != self.cleaned_data.get("selected", "").split():
            raise forms.ValidationError("The selection does not match the document. Select the words again.")


@collection_view()
def document(request: SignedInRequest, collection: Collection, pk: int) -> HttpResponse:
    shown = get_object_or_404(collection.documents, pk=pk)
    readers = collection.queries.filter(pk__in=Reading.objects.filter(document=shown).values("query"))
    versions = collection.documents.filter(external_id=shown.external_id).exclude(pk=shown.pk).order_by("-pk")
    context: dict[str, Any] = {
        "collection": collection,
        "document": shown,
        "versions": versions.defer("text", "raw_offsets"),
        "readers": readers.order_by("name"),
    }
    responses, status = [], 200
    if (query_id := number_of(request, "query")) is not None:
        query = get_object_or_404(collection.queries, pk=query_id)
        form = AdditionForm(query, shown, posted(request))
        if form.is_bound:
            require(collection, Role.REVIEWER)
            if _add(request, form, query, shown):
                return redirect(request.get_full_path())
            status = 400
        found = Response.objects.filter(document=shown, fill__query=query).select_related("fill").defer("features")
        responses = list(found.order_by("value_start"))
        context |= {
            "query": query,
            "form": form,
            "fills": list({response.fill: None for response in responses}),
            "is_namesake": query.namesakes.filter(document__external_id=shown.external_id).exists(),
        }
    entities, values = [r.entity_span for r in responses], [r.value_span for r in responses]
    context["text"] = highlight(shown.text, entities, values, anchor=number_of(request, "at"))
    return render(request, "review/document.html", context, status=status)


@require_POST
@collection_view(Role.REVIEWER)
def namesake(request: SignedInRequest, collection: Collection, pk: int, document_pk: int) -> HttpResponse:
    query = get_object_or_404(collection.queries, pk=pk)
    marked = get_object_or_404(collection.documents, pk=document_pk)
    is_namesake = "is_namesake" in request.POST
    when = "" if set_namesake(query, marked, request.user, is_namesake) else " Its fills will follow in a few seconds."
    counts = "no longer counts" if is_namesake else "counts again"
    messages.success(request, f"This document {counts} for {query}.{when}")
    return redirect(reverse("review:document", args=[collection.pk, marked.pk], query={"query": query.pk}))


def _add(request: SignedInRequest, form: AdditionForm, query: Query, source: Document) -> bool:
    if not form.is_valid():
        return False
    try:
        added = add_fill(query, form.cleaned_data["slot"], form.cleaned_data["value"], source, request.user, form.span)
    except Refused as refusal:
        form.add_error("value", str(refusal))
        return False
    messages.success(request, f"Saved: {added.fill}.")
    return True
