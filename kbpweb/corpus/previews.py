"""The two steps by which a page takes in a table: a preview, then the import itself."""

import datetime
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.files import read_bytes
from kbpweb.corpus.documents import Stored
from kbpweb.corpus.models import Collection, Draft

SHOWN_ROWS = 50


@dataclass
class Outcome:
    stored: Stored
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]  # The first `SHOWN_ROWS`.
    notes: Sequence[str] = field(default_factory=list)
    url: str = ""  # Where to go once it is stored.
    next_step: str = ""

    @property
    def is_cut(self) -> bool:
        return len(self.rows) < self.stored.added + self.stored.updated + self.stored.unchanged


class TableForm(forms.Form):
    """A form whose fields other than `file` are the options of the import."""

    title: str
    introduction: str

    def draft(self, collection: Collection, kind: str) -> Draft:
        options = dict(self.cleaned_data)
        file = options.pop("file")
        name, data = (file.name, read_bytes(file.name, file, limits.MAX_PARSED_BYTES)) if file else ("", b"")
        return Draft(collection=collection, kind=kind, name=name, data=data, options=options)


def file_input(suffixes: Sequence[str]) -> forms.FileInput:
    return forms.FileInput({"accept": ",".join(suffixes)})


def preview_or_store(
    request: HttpRequest, collection: Collection, form_class: type[TableForm], store: Callable[..., Outcome]
) -> HttpResponse:
    """`store(collection, name, file, **options)` runs for both steps. The preview's changes are rolled back."""
    kind = form_class.__name__[:20]
    key = request.POST.get("draft", "")
    form = form_class(request.POST, request.FILES) if request.method == "POST" and not key else form_class()
    context: dict[str, Any] = {"collection": collection, "form": form}
    try:
        if key.isdecimal() and (draft := collection.drafts.filter(pk=key[:18], kind=kind).first()):
            outcome = _store(draft, store, keep=True)
            messages.success(request, f"{draft.name or 'Names'}: {outcome.stored}. {outcome.next_step}")
            return redirect(outcome.url)
        if key:
            context["error"] = "That preview has expired or was imported already. Choose the file again."
        elif form.is_valid():
            draft = form.draft(collection, kind)
            context |= {"outcome": _store(draft, store, keep=False), "draft": draft}
            Draft.objects.filter(created_at__lt=timezone.now() - datetime.timedelta(days=1)).delete()
            draft.save()
            return render(request, "corpus/preview.html", context)
    except InputError as error:
        context["error"] = f"{error}. Nothing was stored."
    return render(request, "corpus/table_form.html", context, status=400 if request.method == "POST" else 200)


@transaction.atomic
def _store(draft: Draft, store: Callable[..., Outcome], keep: bool) -> Outcome:
    outcome = store(draft.collection, draft.name, io.BytesIO(draft.data), **draft.options)
    if keep:
        draft.delete()
    else:
        transaction.set_rollback(True)
    return outcome
