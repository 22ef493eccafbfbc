"""A write is stored whole or not at all, and only once however often it is sent with one Idempotency-Key."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from kbpweb.accounts.models import User
from kbpweb.api.models import Receipt
from kbpweb.api.tokens import bearer, digest

HEADER = "Idempotency-Key"
KEPT_FOR = timedelta(days=7)

View = Callable[..., HttpResponse]


def stored_once(view: View) -> View:
    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if request.method == "GET":
            return view(request, **arguments)
        key = request.headers.get(HEADER)
        user = bearer(request) if key else None
        if user:
            Receipt.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        with transaction.atomic():
            if key and user:
                response = _first_answer(request, user, key, lambda: view(request, **arguments))
            else:
                response = view(request, **arguments)
            if response.status_code >= 400:
                transaction.set_rollback(True)
        return response

    return answer


def _first_answer(request: HttpRequest, user: User, key: str, write: Callable[[], HttpResponse]) -> HttpResponse:
    asked = _request_digest(request)
    # If the first sending is still at work, the unique index makes this one wait for it.
    receipt, is_first = Receipt.objects.get_or_create(user=user, key=digest(key), defaults={"request": asked})
    if receipt.request != asked:
        return JsonResponse({"detail": f"This {HEADER} has been used for a different request."}, status=409)
    if not is_first:
        return HttpResponse(bytes(receipt.body), "application/json", status=receipt.status)
    response = write()
    if response.status_code < 400:
        receipt.status, receipt.body = response.status_code, response.content
        receipt.save()
    return response


def _request_digest(request: HttpRequest) -> str:
    asked = hashlib.sha256(f"{request.method} {request.get_full_path()}\n".encode())
    if request.content_type != "multipart/form-data":
        asked.update(request.body)
        return asked.hexdigest()
    # Clients choose a new boundary for each sending, so the raw body of an upload differs.
    asked.update(request.POST.urlencode().encode())
    for _, files in request.FILES.lists():
        for file in files:
            asked.update(repr((file.name, file.size)).encode())
            for chunk in file.chunks():
                asked.update(chunk)
            file.seek(0)
    return asked.hexdigest()
