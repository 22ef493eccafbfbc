"""The JSON API: its routers, its errors and its description."""

import re
from functools import wraps
from typing import Any

import orjson
from django.conf import settings
from django.contrib.auth.decorators import login_not_required, login_required
from django.core import exceptions
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, errors
from ninja.openapi.schema import OpenAPISchema
from ninja.parser import Parser

from extraction.errors import InputError
from kbpweb.api import retries
from kbpweb.api.endpoints import (
    collections,
    documents,
    exports,
    facts,
    fills,
    judgments,
    members,
    models,
    queries,
    runs,
)
from kbpweb.api.reference import Reference
from kbpweb.api.schemas import Problem
from kbpweb.api.tokens import bearer
from kbpweb.review.judging import Refused

DESCRIPTION = """Make a token on the [API page](/api/), and send it as `Authorization: Bearer TOKEN`.
It has your role in each collection. Offsets count code points, and their ends are exclusive."""

_PROBLEM = {
    "description": "`detail` says what is wrong.",
    "content": {"application/json": {"schema": Problem.json_schema()}},
}
_KEY = {
    "in": "header",
    "name": retries.HEADER,
    "schema": {"type": "string"},
    "description": "Any unique text. A retry with the same key stores nothing more, and gets the first answer.",
}


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return orjson.loads(request.body)  # Unlike `json`, it refuses NaN and lone surrogates.


class API(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**options)
        for path in schema["paths"].values():
            for method, operation in path.items():
                operation["responses"]["4XX"] = _PROBLEM
                if method != "get":
                    operation["parameters"].append(_KEY)
        return schema

    def get_openapi_operation_id(self, operation: Any) -> str:
        return operation.view_func.__name__


def _explains_unreadable_bodies(view: retries.View) -> retries.View:
    """Django would answer these with a page. Not an exception handler, since `stored_once` reads the body too."""

    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except exceptions.RequestDataTooBig:
            detail = f"The body is over {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes. Split it, or upload a file."
        except (exceptions.SuspiciousOperation, MultiPartParserError) as error:
            detail = str(error)
        return JsonResponse({"detail": detail}, status=400)

    return answer


def _explains_wrong_methods(view: retries.View) -> retries.View:
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        response = view(request, **arguments)
        if response.status_code != 405:
            return response
        allowed = ", ".join(sorted(response["Allow"].split(", ")))
        detail = f"This path takes {allowed}, not {request.method}."
        return JsonResponse({"detail": detail}, status=405, headers={"Allow": allowed})

    return answer


@csrf_exempt
def _no_endpoint(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"detail": "No endpoint has this path. They are listed at /api/v1/docs."}, status=404)


def _needs_token_or_login(view: retries.View) -> retries.View:
    @wraps(view)
    def checked(request: HttpRequest) -> HttpResponse:
        return view(request) if bearer(request) else login_required(view)(request)

    return checked


api = API(
    title="kbpweb",
    version="1",
    description=DESCRIPTION,
    urls_namespace="v1",
    auth=bearer,
    parser=StrictParser(),
    docs=Reference(),
    docs_decorator=_needs_token_or_login,
)
api.add_decorator(retries.stored_once, mode="view")
api.add_decorator(_explains_unreadable_bodies, mode="view")
for module in (collections, members, documents, queries, facts, runs, fills, judgments, models, exports):
    api.add_router("collections", module.router, tags=[module.__name__.rpartition(".")[2]])


def _answer(kind: type[Exception], status: int, describe: Any = str) -> None:
    api.add_exception_handler(
        kind, lambda request, error: api.create_response(request, {"detail": describe(error)}, status=status)
    )


def _describe_fields(error: errors.ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, found['loc']))}: {found['msg']}" for found in error.errors[:10])


def _describe_missing(error: Http404) -> str:
    """Name the kind of thing, since a request may hold several ids."""
    missed = re.match(r"No (\w+) matches", str(error))
    kind = re.sub(r"\B(?=[A-Z])", " ", missed[1]).lower() if missed else "thing"
    return f"There is no such {kind}" + ("." if kind == "collection" else " in this collection.")


_answer(Http404, 404, _describe_missing)
_answer(InputError, 400)
_answer(Refused, 400)
_answer(exceptions.ValidationError, 400, lambda error: " ".join(error.messages))
_answer(exceptions.PermissionDenied, 403)
_answer(errors.ValidationError, 422, _describe_fields)


def urls() -> Any:
    """Return the API's URLs, which ask for a token in place of a login."""
    endpoints, *names = api.urls
    patterns: list[Any] = [*endpoints, re_path("", _no_endpoint)]
    for pattern in patterns:
        pattern.callback = login_not_required(_explains_wrong_methods(pattern.callback))
    return patterns, *names
