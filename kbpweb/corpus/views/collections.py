from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view, collections_of
from kbpweb.corpus.collections import create_collection
from kbpweb.corpus.deleting import delete_collection
from kbpweb.corpus.forms import CollectionForm
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.views.pages import form_status, posted


@login_required
def collections(request: SignedInRequest) -> HttpResponse:
    return render(request, "corpus/collections.html", {"collections": collections_of(request.user)})


@login_required
def new(request: SignedInRequest) -> HttpResponse:
    form = CollectionForm(posted(request))
    if form.is_valid():
        return redirect(create_collection(owner=request.user, **form.cleaned_data))
    return render(request, "corpus/collection_form.html", {"form": form}, status=form_status(form))


@collection_view(Role.ADMIN)
def edit(request: SignedInRequest, collection: Collection) -> HttpResponse:
    form = CollectionForm(posted(request), initial={"name": collection.name, "description": collection.description})
    if form.is_valid():
        Collection.objects.filter(pk=collection.pk).update(**form.cleaned_data)
        return redirect(collection)
    context = {"collection": collection, "form": form}
    return render(request, "corpus/collection_form.html", context, status=form_status(form))


@collection_view(Role.ADMIN)
@require_POST
def delete(request: SignedInRequest, collection: Collection) -> HttpResponse:
    try:
        delete_collection(collection)
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect("corpus:edit", collection.pk)
    messages.success(request, f"{collection} is deleted.")
    return redirect("corpus:collections")
