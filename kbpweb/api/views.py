from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from kbpweb.accounts.requests import SignedInRequest
from kbpweb.api.tokens import make_token
from kbpweb.corpus.views.pages import form_status, posted


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100)


@never_cache
def tokens(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        form, secret = TokenForm(), make_token(request.user, form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.all()}
    return render(request, "api/tokens.html", context, status=form_status(form))


@require_POST
def revoke(request: SignedInRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=token_id)
    token.delete()
    messages.success(request, f"The token “{token}” no longer works.")
    return redirect("api:tokens")
