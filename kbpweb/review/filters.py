"""The filters of the review list. They live in the URL."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet

from extraction.formats.limits import MAX_NAME_LENGTH
from extraction.slots import SLOTS
from kbpweb.corpus.models import Collection
from kbpweb.review.models import Judgment
from kbpweb.runs.models import IS_CANDIDATE, Fill, Run, Verdict
from kbpweb.searching import holds

LARGEST_ID = 2**63 - 1
_FEW = 2000
OPEN = Q(verdict="") & ~Q(status__in=[Fill.Status.DUPLICATE, Fill.Status.REJECTED, Fill.Status.UNSUPPORTED])
SLOT_GROUPS = [
    (group, [(name, slot.label) for name, slot in SLOTS.items() if name.startswith(prefix)])
    for prefix, group in (("per", "Person"), ("org", "Organisation"))
]
_VERDICTS = {
    "": ("To judge", OPEN),
    "any": ("Everything", IS_CANDIDATE),
    "judged": ("Judged", ~Q(verdict="")),
    **{verdict.value: (verdict.label, Q(verdict=verdict)) for verdict in Verdict},
}
VERDICT_CHOICES = [(name, label) for name, (label, _) in _VERDICTS.items()]


class FillFilter(forms.Form):
    entity = forms.CharField(required=False, max_length=MAX_NAME_LENGTH)
    value = forms.CharField(required=False, max_length=MAX_NAME_LENGTH)
    query = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID)
    fill = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID)
    slot = forms.ChoiceField(required=False, choices=SLOT_GROUPS)
    verdict = forms.ChoiceField(required=False, choices=VERDICT_CHOICES)
    least = forms.FloatField(label="Confidence from", required=False, min_value=0, max_value=100)
    most = forms.FloatField(label="Confidence up to", required=False, min_value=0, max_value=100)
    pipeline = forms.CharField(required=False, max_length=100)
    reviewer = forms.CharField(required=False, max_length=150)
    new = forms.BooleanField(required=False)
    unknown = forms.BooleanField(required=False)

    @property
    def chosen(self) -> dict[str, Any]:
        given = self.cleaned_data.items()
        return {name: value for name, value in given if value not in (None, "") and value is not False}

    @property
    def asks_for_open(self) -> bool:
        return not self.chosen.keys() & {"verdict", "reviewer", "fill"}

    @property
    def verdict_name(self) -> str:
        return self.chosen.get("verdict", "" if self.asks_for_open else "any")

    @property
    def uses_more(self) -> bool:
        """Whether any of the filters that the page folds away is set."""
        return bool(self.chosen.keys() & {"least", "most", "pipeline", "reviewer", "new", "unknown"})

    def fills(self, collection: Collection) -> QuerySet[Fill]:
        """The fills that pass every filter. The form must be valid."""
        return self.narrow(collection, collection.fills.filter(_VERDICTS[self.verdict_name][1]))

    def narrow(self, collection: Collection, fills: QuerySet[Fill]) -> QuerySet[Fill]:
        """Apply every filter but the verdict."""
        for name, value in self.chosen.items():
            fills = fills.filter(_condition(collection, name, value))
        return fills


def latest_run_id(collection: Collection) -> int | None:
    """The run whose fills are marked as new. Nothing is new after the first, since everything would be."""
    latest = list(collection.runs.filter(state=Run.State.DONE).order_by("-pk").values_list("pk", flat=True)[:2])
    return latest[0] if len(latest) == 2 else None


def _condition(collection: Collection, name: str, value: Any) -> Q:
    match name:
        case "entity":
            named = collection.queries.filter(holds("name", value))
            return _by_id("query", named) or holds("query__name", value)
        case "value":
            return _by_id("pk", collection.fills.filter(holds("value", value))) or holds("value", value)
        case "query" | "slot":
            return Q(**{name: value})
        case "fill":
            return Q(pk=value)
        case "least":
            return Q(confidence__gte=value / 100)
        case "most":
            return Q(confidence__lte=value / 100)
        case "pipeline":
            return Q(pipelines__contains=[value])
        case "reviewer":
            theirs = Judgment.objects.standing().filter(Q(reviewer__username=value) | Q(source=value))
            return Q(Exists(theirs.filter(fill=OuterRef("pk"))))
        case "new":
            run = collection.runs.filter(state=Run.State.DONE).order_by("-pk").values("pk")[:1]
            return Q(first_run=run)
        case "unknown":
            return Q(redundant=False)
    return Q()


def _by_id(column: str, matches: QuerySet[Any]) -> Q | None:
    """Name the matches of a search if they are few, or the planner may walk the whole ranking to find them."""
    ids = list(matches.values_list("pk", flat=True)[:_FEW])
    return Q(**{f"{column}__in": ids}) if len(ids) < _FEW else None
