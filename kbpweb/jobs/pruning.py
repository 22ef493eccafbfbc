"""Forgetting old jobs, of which every run leaves hundreds."""

import datetime

from django.db.models import Exists, ManyToOneRel, OuterRef
from django.utils import timezone

from kbpweb.jobs.models import Job

KEPT_FOR = datetime.timedelta(days=7)
_AT_ONCE = 5_000  # A worker hands out no jobs meanwhile.


def prune_jobs() -> None:
    """Delete jobs that finished long ago, but none that a row refers to, since a page may show its outcome."""
    old = Job.objects.filter(finished_at__lt=timezone.now() - KEPT_FOR)
    for relation in Job._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            referring = relation.field.model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            old = old.exclude(Exists(referring))
    Job.objects.filter(pk__in=old.values("pk")[:_AT_ONCE]).only("pk").delete()
