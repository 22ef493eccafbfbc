"""Telling people which queries got nothing, since a misspelt name looks like any other."""

from django.db.models import Exists, OuterRef

from kbpweb.runs.models import Fill, Run

_NAMED = 10


def unanswered_note(run: Run) -> str:
    """Name the run's queries that now have no fill, or return nothing if there are none."""
    supported = Fill.objects.filter(query=OuterRef("pk")).exclude(status=Fill.Status.UNSUPPORTED)
    unanswered = run.queries().filter(~Exists(supported), created_at__lte=run.created_at)
    names = list(unanswered.values_list("name", flat=True))
    if not names:
        return ""
    rest = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return f"Nothing was found for {'; '.join(names[:_NAMED])}{rest}. Check the spelling and the type, or add aliases."
