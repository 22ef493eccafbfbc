from typing import cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from kbpweb.accounts.models import User
from kbpweb.api.tokens import make_token


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100)


@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form, secret = TokenForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        form, secret = TokenForm(), make_token(user, form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "tokens": user.tokens.all()}
    return render(request, "api/tokens.html", context, status=400 if form.errors else 200)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(cast(User, request.user).tokens, pk=token_id)
    token.delete()
    messages.success(request, f"The token “{token}” no longer works.")
    return redirect("api:tokens")
