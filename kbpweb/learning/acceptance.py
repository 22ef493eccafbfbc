"""The fills that the stopping rule accepts unseen."""

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from kbpweb.corpus.models import Collection
from kbpweb.review.audit import current_progress
from kbpweb.runs.models import Fill


def accepted_fills(collection: Collection, precision: float) -> QuerySet[Fill]:
    """Unjudged fills that together have this precision, with 95% confidence."""
    progress = current_progress(collection)
    acceptance = progress.frozen.accept(progress.states, precision) if progress else None
    if progress is None or acceptance is None:
        return Fill.objects.none()
    fill_ids = progress.fill_ids[acceptance.positions].tolist()
    return Fill.objects.filter(pk__in=RawSQL("SELECT unnest(%s::bigint[])", [fill_ids]))
