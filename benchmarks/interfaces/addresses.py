"""What to ask the server for, from the URL configuration, the admin's registry and the API's description."""

import re
from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.urls import get_resolver

from kbpweb.accounts.models import User
from kbpweb.api.api import api
from kbpweb.corpus.models import Collection
from kbpweb.review.queues import PURPOSES

Ids = dict[str, Any]

_SEARCHES = ["q=Gödel", "q=zebra"]  # Many rows, and none.
# Query strings to try besides none, by the end of the route.
_VARIANTS = {
    "/review/": [*(f"queue={queue}" for queue in PURPOSES), "entity=godel", "value=zebra", "reviewer={username}"],
    "/review/documents/{pk}/": ["query={query_id}"],
    "/queries/": [*_SEARCHES, "page={last_page}"],
    "/documents/": _SEARCHES,
    "/fills": ["limit=1000", "order=id", "verdict=disputed", "status=rejected", "pipeline=none"],
    "/judgments": ["limit=1000"],
}
# benchmarks.exporting times whole exports.
_NEEDS = {"/export": "query_id={query_id}", "/export/download/": "format=csv&fills=confirmed"}
_PK = {"fills": "fill_id", "entities": "query_id", "documents": "document_id"}


def ids_in(collection: Collection) -> Ids:
    judgment = collection.judgments.earliest("pk")
    member = collection.memberships.earliest("pk")
    response = judgment.fill.responses.get()
    return {
        "collection_id": collection.pk,
        "document_id": response.document_id,
        "evidence_span": response.evidence_span,
        "query_id": judgment.fill.query_id,
        "query_name": judgment.fill.query.name,
        "fill_id": judgment.fill_id,
        "judgment_id": judgment.pk,
        "member_id": member.pk,
        "username": member.user.username,
        "run_id": collection.runs.get().pk,
        "import_id": collection.imports.get().pk,
        "number": collection.model_versions.get().number,
        "last_page": collection.queries.count(),
    }


def pages(ids: Ids) -> Iterator[tuple[str, str]]:
    """Names and addresses. Some of these take only POST."""
    for _, pattern, _, _ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        route = re.sub(r"<int:(\w+)>", r"{\1}", simplify_regex(pattern))
        if not route.startswith(("/admin/", "/api/v1/collections")) and route != "/api/v1/":
            kind = re.search(r"(\w+)/{pk}", route)
            yield from _with_variants(route, ids | {"pk": ids[_PK.get(kind[1], "fill_id")] if kind else 0})


def admin_pages(collection: Collection) -> Iterator[tuple[str, str]]:
    """Each model's list, with searches and filters, and its forms. Some models refuse a form."""
    yield "/admin/", "/admin/"
    for model, options in admin.site._registry.items():
        ends = ["", "add/", *(f"?{search}" for search in _SEARCHES if options.search_fields)]
        rows = model.objects.order_by("pk")
        if any(field.name == "collection" for field in model._meta.fields):
            rows = rows.filter(collection=collection)
            ends.append("?collection__id__exact={collection}")
        for field in (model._meta.get_field(name) for name in options.list_filter if isinstance(name, str)):
            if field.choices or field.get_internal_type() == "BooleanField":
                ends.append(f"?{field.name}__exact={field.choices[-1][0] if field.choices else 1}")
        if row := rows.last() if model is not User else collection.memberships.earliest("pk").user:
            ends += ["{pk}/change/", "{pk}/delete/"]
        for route in (f"/admin/{model._meta.app_label}/{model._meta.model_name}/{end}" for end in ends):
            yield route, route.format(pk=row and row.pk, collection=collection.pk)


def api_reads(ids: Ids) -> Iterator[tuple[str, str]]:
    for route, methods in api.get_openapi_schema()["paths"].items():
        if "get" in methods:
            yield from _with_variants(route, ids)


def api_writes(ids: Ids) -> list[tuple[str, str, Any]]:
    """The method, route and body of each write, in an order in which they succeed."""
    name, document = ids["query_name"], ids["document_id"]
    hundred = range(100)
    claims = [{"query": name, "slot": "per:title", "value": "cook", "document_id": f"new{n}"} for n in hundred]
    bodies = {
        "add_collection": {"name": "Another"},
        "rename_collection": {"name": f"Collection {ids['collection_id']}"},
        "set_member": {"user": ids["username"], "role": "viewer"},
        "remove_member": None,
        "add_documents": [{"id": f"new{n}", "text": f"{name} was a cook in year {n}."} for n in hundred],
        "upload_documents": b"Ada Quill is a chemist.",
        "add_queries": [{"name": f"Bo Lund {n}", "type": "PER"} for n in hundred],
        "set_aliases": ["Ada"],
        "add_facts": [{"name": f"Bo Lund {n}", "slot": "per:title", "value": "cook"} for n in hundred],
        "add_responses": {"pipeline": "mine", "responses": claims},
        "add_fill": {"query_id": ids["query_id"], "slot": "per:title", "value": "record", "document_id": document},
        "judge": {"fill_id": ids["fill_id"], "verdict": "unsure"},
        "judge_evidence": {"document_id": document, "evidence_span": ids["evidence_span"], "rejected": True},
        "undo": None,
        "retrain": None,
        "restore_model": {"version_id": None},
        "withdraw": None,
        "start_run": {"query_ids": [ids["query_id"]]},
        "cancel_run": None,
    }
    writes = {
        operation["operationId"]: (method.upper(), route)
        for route, methods in api.get_openapi_schema()["paths"].items()
        for method, operation in methods.items()
        if method != "get"
    }
    if untimed := writes.keys() - bodies.keys():
        raise RuntimeError(f"No body is given for {untimed}.")
    return [(*writes[name], body) for name, body in bodies.items()]


def _with_variants(route: str, ids: Ids) -> Iterator[tuple[str, str]]:
    needed = [search for end, search in _NEEDS.items() if route.endswith(end)]
    others = [search for end, searches in _VARIANTS.items() if route.endswith(end) for search in searches]
    for search in needed or ["", *others]:
        name = f"{route}?{search}" if search else route
        yield name, re.sub(r"{(\w+)}", lambda found: str(ids.get(found[1], 0)), name)
