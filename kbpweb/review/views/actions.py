"""What the judging screen's scripts call."""

import json
from typing import Any

from django import forms
from django.contrib.postgres.forms import SimpleArrayField
from django.core.exceptions import BadRequest
from django.db.models import Q, QuerySet
from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from kbpweb.accounts.models import User
from kbpweb.accounts.requests import SignedInRequest
from kbpweb.corpus.access import collection_view
from kbpweb.corpus.models import Collection, Role
from kbpweb.review import additions, judging, leases, queues
from kbpweb.review.filters import LARGEST_ID
from kbpweb.review.models import Queue
from kbpweb.review.rows import percent, standing
from kbpweb.runs.models import Fill

MOST_ACTIONS = 50
_QUEUES = [(queue, queue) for queue in queues.PURPOSES]


class ActionForm(forms.Form):
    """A verdict on a fill, the rejection of the evidence at `place`, or the undoing of either."""

    token = forms.UUIDField()
    fill = forms.IntegerField(min_value=0, max_value=LARGEST_ID)
    queue = forms.ChoiceField(choices=_QUEUES)
    verdict = forms.CharField(required=False)
    correction = forms.CharField(required=False)
    blind = forms.BooleanField(required=False)
    shown = forms.FloatField(required=False, min_value=0, max_value=1)
    place = SimpleArrayField(
        forms.IntegerField(min_value=0, max_value=2**31 - 1), required=False, min_length=3, max_length=3
    )
    undoes = forms.UUIDField(required=False)
    restores = forms.BooleanField(required=False)  # The passage, so other people's rejections of it go too.


class LeaseForm(forms.Form):
    page = forms.UUIDField()
    queue = forms.ChoiceField(choices=_QUEUES)
    fills = SimpleArrayField(forms.IntegerField(min_value=0, max_value=LARGEST_ID), required=False)


@require_POST
@collection_view(Role.REVIEWER)
def act(request: SignedInRequest, collection: Collection) -> HttpResponse:
    """Carry out actions in order, each in its own transaction. Sending one again changes nothing."""
    try:
        body = json.loads(request.body)
        sender, actions = body["reviewer"], list(map(_form, body["actions"]))
    except (ValueError, KeyError, TypeError) as error:
        raise BadRequest from error
    if len(actions) > MOST_ACTIONS:
        raise BadRequest
    if sender != request.user.reviewer_key:
        return JsonResponse({"error": "These verdicts were given by someone else."}, status=409)
    refusals: list[str | None] = []
    touched, reweighed = Q(pk__in=[]), []
    for form in actions:
        try:
            fill = _carry_out(collection, request.user, form)
        except judging.Refused as refusal:
            refusals.append(str(refusal))
            continue
        refusals.append(None)
        # A verdict may settle its rivals, but their standing would tell a blind reviewer how they score.
        blind = form.cleaned_data["queue"] in queues.BLIND_QUEUES
        touched |= Q(pk=fill.pk) if blind else Q(query=fill.query_id, slot=fill.slot)
        if not blind and (form.cleaned_data["place"] or form.cleaned_data["undoes"]):
            reweighed.append(fill.pk)  # Its best passage may be another now.
    states = _states(Fill.objects.filter(touched))
    for pk, confidence in Fill.objects.filter(pk__in=reweighed).values_list("pk", "confidence"):
        states[pk] |= {"confidence": confidence, "percent": percent(confidence)}
    return JsonResponse({"refusals": refusals, "fills": states})


@require_POST
@collection_view(Role.REVIEWER)
def hold(request: SignedInRequest, collection: Collection) -> HttpResponse:
    """Renew the leases on a page's fills, or give them all back if none is named."""
    form = LeaseForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    page, queue, fill_ids = (form.cleaned_data[name] for name in ("page", "queue", "fills"))
    if not fill_ids:
        leases.release(request.user, page)
        return JsonResponse({})
    fills = collection.fills.filter(pk__in=fill_ids)
    judges_again = queue in (Queue.DOUBTED, Queue.SECOND, Queue.DISPUTED)
    wanted = list((fills if judges_again else fills.filter(verdict="")).values_list("pk", "verdict"))
    leases.claim(wanted, request.user, page)
    states = {} if queue in queues.BLIND_QUEUES else _states(fills)
    return JsonResponse({"holders": leases.holders([pk for pk, _ in wanted], request.user), "fills": states})


def _form(action: Any) -> ActionForm:
    # JSON can carry half an emoji, which the database cannot. An error here would hold up the sender's whole outbox.
    given = {name: str(value) for name, value in dict(action).items() if value is not None}
    return ActionForm({name: text.encode(errors="replace").decode() for name, text in given.items()})


def _carry_out(collection: Collection, user: User, form: ActionForm) -> Fill:
    if not form.is_valid():
        raise judging.Refused(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    action = form.cleaned_data
    fill = collection.fills.filter(pk=action["fill"]).first()
    if fill is None:
        raise judging.Refused("This fill is no longer in the collection.")
    queue, token = action["queue"], action["token"]
    seen = {"blind": action["blind"], "shown": action["shown"]}
    if action["undoes"]:
        # There is none if it was refused, and then nothing is left to undo.
        if judgment := fill.judgments.filter(token=action["undoes"]).first():
            # A blind reviewer has not seen what others rejected, and so cannot overrule it.
            overrules = action["restores"] and queue not in queues.BLIND_QUEUES
            (judging.restore_evidence if overrules else judging.undo)(judgment, user)
    elif action["place"]:
        judging.reject_evidence(fill, user, tuple(action["place"]), queue, token=token)
    elif action["correction"]:
        additions.correct(fill, user, action["correction"], queue, token=token, **seen)
    else:
        judging.judge(fill, user, action["verdict"], queue, token=token, **seen)
    return fill


def _states(fills: QuerySet[Fill]) -> dict[int, Any]:
    return {
        pk: {"verdict": verdict, "standing": standing(verdict, status, confidence)}
        for pk, verdict, status, confidence in fills.values_list("pk", "verdict", "status", "confidence")
    }
