"""Small things that many pages need."""

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, QueryDict

from extraction.formats.files import one_line


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def form_status(*forms: BaseForm) -> int:
    return 400 if any(form.errors for form in forms) else 200


def search_of(request: HttpRequest) -> str:
    return one_line(request.GET.get("q", ""))[:200]


def number_of(request: HttpRequest, name: str) -> int | None:
    """Return a number from the address, if it is one that a column can hold."""
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 19 else None


def page_of(request: HttpRequest, rows: QuerySet, size: int = 50) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))
