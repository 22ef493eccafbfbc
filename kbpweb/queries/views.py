from django.contrib import messages
from django.db.models import ProtectedError, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from extraction import records
from extraction.errors import InputError
from extraction.formats.files import File
from extraction.formats.queries import parse_names, read_queries
from extraction.slots import Kind
from kbpweb.corpus.access import collection_view, require
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.previews import SHOWN_ROWS, Outcome, preview_or_store
from kbpweb.corpus.views.pages import form_status, page_of, posted, search_of
from kbpweb.queries.adding import add_queries
from kbpweb.queries.forms import NameForm, QueryForm, QueryListForm
from kbpweb.queries.models import EntityType, Query, Suggestions
from kbpweb.queries.suggesting import ask_for_suggestions, not_yet_added
from kbpweb.searching import holds


@collection_view()
def queries(request: HttpRequest, collection: Collection) -> HttpResponse:
    form = NameForm(posted(request))
    if form.is_bound:
        require(collection, Role.ADMIN)
    if form.is_valid():
        _add_names(request, collection, [(form.cleaned_data["name"], form.cleaned_data["type"])])
        return redirect("queries:list", collection.pk)
    rows = collection.queries.order_by("name", "pk")
    if search := search_of(request):
        rows = rows.filter(holds("name", search) | holds("aliases", search) | Q(external_id__iexact=search))
    context = {"collection": collection, "form": form, "search": search, "page": page_of(request, rows)}
    return render(request, "queries/list.html", context, status=form_status(form))


@collection_view(Role.ADMIN)
def add_list(request: HttpRequest, collection: Collection) -> HttpResponse:
    return preview_or_store(request, collection, QueryListForm, _store_list)


def _store_list(collection: Collection, name: str, file: File, names: str, type: str) -> Outcome:
    found = read_queries(name, file) if name else parse_names(names, Kind(type) if type else None)
    return Outcome(
        add_queries(collection, found, name or "Pasted names"),
        ["Name", "Type", "Aliases", "Id"],
        [(q.name, EntityType(q.type).label, "; ".join(q.aliases), q.id) for q in found[:SHOWN_ROWS]],
        url=reverse("queries:list", args=[collection.pk]),
    )


@collection_view(Role.ADMIN)
def suggestions(request: HttpRequest, collection: Collection) -> HttpResponse:
    found = Suggestions.objects.filter(collection=collection).first()
    names = not_yet_added(found) if found else []
    if request.method != "POST":
        context = {"collection": collection, "suggestions": found, "names": names}
        return render(request, "queries/suggestions.html", context)
    if choice := request.POST.get("add"):
        _add_names(request, collection, [(n.name, n.type) for n in names if choice in ("all", f"{n.type} {n.name}")])
    else:
        ask_for_suggestions(collection)
    return redirect("queries:list" if choice == "all" else "queries:suggestions", collection.pk)


def _add_names(request: HttpRequest, collection: Collection, names: list[tuple[str, str]]) -> None:
    try:
        added = add_queries(collection, [records.Query("", name, Kind(kind)) for name, kind in names]).added
    except InputError as error:
        messages.error(request, str(error))
        return
    if len(names) == 1:
        messages.success(request, f"{names[0][0]} is {'added' if added else 'already here'}.")
    else:
        messages.success(request, f"{added} queries are added.")


@collection_view(Role.REVIEWER)
def edit(request: HttpRequest, collection: Collection, query_id: int) -> HttpResponse:
    query = get_object_or_404(collection.queries, pk=query_id)
    form = QueryForm(posted(request), query)
    if form.is_valid():
        Query.objects.filter(pk=query.pk).update(**form.cleaned_data)
        messages.success(request, f"{query} is saved. The change takes effect in the next run.")
        return redirect("queries:list", collection.pk)
    context = {"collection": collection, "query": query, "form": form}
    return render(request, "queries/edit.html", context, status=form_status(form))


@collection_view(Role.ADMIN)
@require_POST
def delete(request: HttpRequest, collection: Collection, query_id: int) -> HttpResponse:
    query = get_object_or_404(collection.queries, pk=query_id)
    try:
        query.delete()
        messages.success(request, f"{query} is deleted.")
    except ProtectedError:
        messages.error(request, f"{query} has judgments, which are never deleted.")
    return redirect("queries:list", collection.pk)
