"""Leases, which keep two reviewers off one fill. They only steer: a verdict is stored whoever holds the fill."""

import uuid
from collections.abc import Sequence

from django.db import connection, transaction
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Now

from kbpweb.accounts.models import User
from kbpweb.corpus.models import Collection
from kbpweb.review.models import Lease

MINUTES = 10

# Rows are taken in the order of their ids, so that two reviewers cannot deadlock.
_CLAIM = f"""
    INSERT INTO {Lease._meta.db_table} AS lease (fill_id, verdict, reviewer_id, page, expires_at)
    SELECT id, verdict, %s, %s, now() + make_interval(mins => {MINUTES})
    FROM unnest(%s::bigint[], %s::text[]) AS wanted (id, verdict) ORDER BY id
    ON CONFLICT (fill_id, verdict) DO UPDATE
    SET reviewer_id = excluded.reviewer_id, page = excluded.page, expires_at = excluded.expires_at
    WHERE lease.reviewer_id = excluded.reviewer_id OR lease.expires_at < now()
    RETURNING fill_id
"""


def claim(fills: Sequence[tuple[int, str]], reviewer: User, page: uuid.UUID) -> set[int]:
    """Take or renew the lease of each (fill, verdict) that nobody else holds, and return the fills won."""
    if not fills:
        return set()
    with connection.cursor() as cursor:
        cursor.execute(_CLAIM, [reviewer.pk, page, *map(list, zip(*fills, strict=True))])
        return {fill_id for (fill_id,) in cursor.fetchall()}


@transaction.atomic
def release(reviewer: User, page: uuid.UUID) -> None:
    """Give back what a page showed and nobody judged, and clear away all that has expired."""
    done = Lease.objects.filter(Q(reviewer=reviewer, page=page, fill__verdict=F("verdict")) | Q(expires_at__lt=Now()))
    Lease.objects.filter(pk__in=done.select_for_update(skip_locked=True, of=["self"])).delete()


def held_by_another(user: User) -> Exists:
    """A condition on fills."""
    leases = Lease.objects.filter(fill=OuterRef("pk"), verdict=OuterRef("verdict"), expires_at__gte=Now())
    return Exists(leases.exclude(reviewer=user))


def holders(fill_ids: Sequence[int], user: User) -> dict[int, str]:
    """Name the other reviewer who holds each of these fills, if one does."""
    leases = Lease.objects.filter(fill__in=fill_ids, fill__verdict=F("verdict"), expires_at__gte=Now())
    return dict(leases.exclude(reviewer=user).values_list("fill", "reviewer__username"))


def count_with_others(collection: Collection, user: User) -> int:
    leases = Lease.objects.filter(fill__collection=collection, fill__verdict=F("verdict"), expires_at__gte=Now())
    return leases.exclude(reviewer=user).count()
