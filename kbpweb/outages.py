"""What a visitor is told when a request fails."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from kbpweb.local.errors import DISK_FULL, is_disk_full


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if is_disk_full(error):
        status, detail = 507, DISK_FULL
    elif isinstance(error, OperationalError | InterfaceError):
        status, detail = 503, "The database is not available. Try again in a moment."
    else:
        status, detail = 500, "The server could not finish this request. Its log has the cause."
    if request.path.startswith("/api/v1/"):
        return JsonResponse({"detail": detail}, status=status)
    # Without the request, whose user would have to be read from the database.
    return HttpResponse(render_to_string("500.html", {"detail": detail}), status=status)
