from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Left
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from extraction.text import terms
from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view, require
from kbpweb.corpus.documents import restore_document, withdraw_document
from kbpweb.corpus.forms import UploadForm
from kbpweb.corpus.importing import start_import
from kbpweb.corpus.index import some_holding
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.views.pages import form_status, page_of, search_of
from kbpweb.searching import holds

_MOST_PASSAGES = 5_000


@collection_view()
def documents(request: SignedInRequest, collection: Collection) -> HttpResponse:
    form = UploadForm()
    if request.method == "POST":
        require(collection, Role.ADMIN)
        form = UploadForm(request.POST, request.FILES)
        if form.is_valid():
            return redirect(start_import(collection, form.cleaned_data["files"], request.user))
    rows = collection.documents.filter(is_current=True).order_by("external_id")
    holding = []
    if search := search_of(request):
        holding = some_holding(collection, terms(search), _MOST_PASSAGES)
        rows = rows.filter(Q(pk__in=holding) | holds("external_id", search) | holds("title", search))
    page = page_of(request, rows.values_list("pk", flat=True))
    shown = collection.documents.filter(pk__in=list(page)).order_by("external_id")
    context = {
        "collection": collection,
        "form": form,
        "search": search,
        "page": page,
        "is_cut_short": len(holding) == _MOST_PASSAGES,
        "documents": shown.defer("text", "raw_offsets").annotate(opening=Left("text", 200)),
        "ever_had_any": collection.documents.exists(),
        "imports": collection.imports.all()[:5],
    }
    return render(request, "corpus/documents.html", context, status=form_status(form))


@collection_view()
def withdrawn_documents(request: SignedInRequest, collection: Collection) -> HttpResponse:
    current = collection.documents.filter(is_current=True, external_id=OuterRef("external_id"))
    versions = collection.documents.filter(~Exists(current), is_current=False).defer("text", "raw_offsets")
    page = page_of(request, versions.order_by("external_id", "-pk").distinct("external_id"))
    return render(request, "corpus/withdrawn.html", {"collection": collection, "page": page})


@collection_view(Role.ADMIN)
@require_POST
def withdraw(request: SignedInRequest, collection: Collection, document_id: int) -> HttpResponse:
    withdrawn = get_object_or_404(collection.documents, pk=document_id)
    withdraw_document(withdrawn)
    return redirect("review:document", collection.pk, withdrawn.pk)


@collection_view(Role.ADMIN)
@require_POST
def restore(request: SignedInRequest, collection: Collection, document_id: int) -> HttpResponse:
    restored = get_object_or_404(collection.documents, pk=document_id)
    restore_document(restored)
    return redirect("review:document", collection.pk, restored.pk)


@collection_view()
def import_report(request: SignedInRequest, collection: Collection, import_id: int) -> HttpResponse:
    upload = get_object_or_404(collection.imports, pk=import_id)
    return render(request, "corpus/import.html", {"collection": collection, "upload": upload})
