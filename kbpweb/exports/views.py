from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from kbpweb.corpus.access import collection_view
from kbpweb.corpus.models import Collection
from kbpweb.exports.forms import ExportForm
from kbpweb.exports.service import FORMATS, Export, Selection
from kbpweb.review.audit import aimed_precision


@require_safe
@collection_view()
def export(request: HttpRequest, collection: Collection) -> HttpResponse:
    return _page(request, collection, ExportForm(collection))


@require_safe
@collection_view()
def download(request: HttpRequest, collection: Collection) -> HttpResponseBase:
    form = ExportForm(collection, request.GET)
    return download_response(form.export) if form.is_valid() else _page(request, collection, form, status=400)


def download_response(export: Export) -> StreamingHttpResponse:
    format = FORMATS[export.format]
    name = f"{slugify(export.collection.name)[:80] or 'fills'}{format.file_ending}"
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    return StreamingHttpResponse(export.chunks(), content_type=format.content_type, headers=headers)


def _page(request: HttpRequest, collection: Collection, form: ExportForm, status: int = 200) -> HttpResponse:
    counts = {name: Export(collection, "csv", name).fills().count() for name in Selection.values}
    counts[Selection.ACCEPTED] -= counts[Selection.CONFIRMED]
    context = {"collection": collection, "form": form, "counts": counts, "percent": 100 * aimed_precision(collection)}
    return render(request, "exports/export.html", context, status=status)
