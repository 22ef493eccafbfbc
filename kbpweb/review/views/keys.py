"""Uploading a TAC key."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from extraction.errors import InputError
from extraction.formats.keys import read_key
from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.views.pages import form_status
from kbpweb.review.keys import import_key


class KeyForm(forms.Form):
    file = forms.FileField(label="Assessment file", help_text="In the layout of any TAC year from 2010 to 2014.")
    source = forms.CharField(label="Source name", max_length=100, help_text="Shown in place of a reviewer's name.")


@collection_view(Role.ADMIN)
def upload_key(request: SignedInRequest, collection: Collection) -> HttpResponse:
    form = KeyForm(request.POST, request.FILES) if request.method == "POST" else KeyForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            key = read_key(file.name, file)
        except InputError as error:
            form.add_error("file", str(error))
        else:
            imported = import_key(collection, key, form.cleaned_data["source"], request.user)
            known = f", and {imported.unchanged} had been stored before" if imported.unchanged else ""
            level = messages.SUCCESS if imported.stored else messages.INFO
            messages.add_message(
                request, level, f"Stored {imported.stored} verdict{pluralize(imported.stored)}{known}."
            )
            for reason, count in imported.skipped.items():
                messages.warning(request, f"Skipped {count} row{pluralize(count)}: {reason}.")
            return redirect("review:history", collection.pk)
    context = {"collection": collection, "form": form}
    return render(request, "review/key.html", context, status=form_status(form))
