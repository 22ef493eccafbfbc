from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from kbpweb.accounts.forms import NewUserForm
from kbpweb.corpus.access import collection_view, collections_of, require
from kbpweb.corpus.collections import set_role
from kbpweb.corpus.forms import MemberForm, RoleForm
from kbpweb.corpus.models import Collection, Role
from kbpweb.corpus.views.pages import form_status, posted


@collection_view()
def members(request: HttpRequest, collection: Collection) -> HttpResponse:
    form = MemberForm(posted(request))
    if form.is_bound:
        require(collection, Role.ADMIN)
    if form.is_valid():
        try:
            set_role(collection, **form.cleaned_data)
            return redirect("corpus:members", collection.pk)
        except ValidationError as error:
            form.add_error(None, error)
    memberships = collection.memberships.select_related("user").order_by("user__username")
    context = {"collection": collection, "form": form, "memberships": memberships, "roles": Role.choices}
    return render(request, "corpus/members.html", context, status=form_status(form))


@collection_view(Role.ADMIN)
@require_POST
def change(request: HttpRequest, collection: Collection, membership_id: int) -> HttpResponse:
    user = get_object_or_404(collection.memberships, pk=membership_id).user
    form = RoleForm(request.POST)
    try:
        if "remove" in request.POST:
            set_role(collection, user, None)
            messages.success(request, f"{user} is no longer a member. Their judgments stay.")
        elif form.is_valid():
            set_role(collection, user, form.cleaned_data["role"])
            messages.success(request, f"{user} now has the {form.cleaned_data['role']} role.")
    except ValidationError as error:
        messages.error(request, error.message)
    still_a_member = collections_of(request.user).filter(pk=collection.pk).exists()
    return redirect("corpus:members", collection.pk) if still_a_member else redirect("corpus:collections")


@collection_view(Role.ADMIN)
def new_user(request: HttpRequest, collection: Collection) -> HttpResponse:
    # Anyone can be the admin of a collection of their own, so that role alone must not open accounts.
    if not request.user.has_perm("accounts.add_user"):
        raise PermissionDenied("Only an administrator of this installation can create accounts.")
    form, role_form = NewUserForm(posted(request)), RoleForm(posted(request))
    if form.is_valid() and role_form.is_valid():
        with transaction.atomic():
            set_role(collection, form.save(), role_form.cleaned_data["role"])
        messages.success(request, f"{form.instance} can now sign in.")
        return redirect("corpus:members", collection.pk)
    context = {"collection": collection, "form": form, "role_form": role_form}
    return render(request, "corpus/new_user.html", context, status=form_status(form, role_form))
