"""Deleting a collection: it is hidden at once, and a job removes its rows, which may take minutes."""

from django.core.exceptions import ValidationError
from django.db import models, transaction

from kbpweb.corpus.bulk import batched
from kbpweb.corpus.locks import Lock, lock
from kbpweb.corpus.models import Collection
from kbpweb.jobs.queue import enqueue

# Django holds an object in memory for each row that it deletes with others, such as a query's fills.
_QUERIES_AT_ONCE = 500
_DOCUMENTS_AT_ONCE = 20_000


def has_judgments(collection: Collection) -> bool:
    """Return whether any row protects the collection. Only the review app's do, which this one cannot import."""
    return any(
        relation.field.model._base_manager.filter(**{relation.field.name: collection}).exists()
        for relation in Collection._meta.related_objects
        if relation.on_delete is models.PROTECT
    )


@transaction.atomic
def delete_collection(collection: Collection) -> None:
    if has_judgments(collection):
        raise ValidationError("This collection has judgments, which are never deleted.")
    if Collection.objects.filter(pk=collection.pk).update(is_deleted=True):
        enqueue("delete-collection", collection_id=collection.pk)


@transaction.atomic
def remove_rows(collection: Collection) -> None:
    """Remove all or nothing, so that a judgment that was on its way still finds the collection whole."""
    # Jobs at work in the collection must add no rows meanwhile. Each holds one of these locks, or its run's row.
    for work in Lock:
        lock(work, collection.pk)
    _locked_keys(collection.runs.all())
    _delete(collection.queries.all(), _QUERIES_AT_ONCE)
    _delete(collection.documents.all(), _DOCUMENTS_AT_ONCE)
    collection.delete()


def _delete(rows: models.QuerySet, at_once: int) -> None:
    for keys in batched(_locked_keys(rows), at_once):
        rows.model.objects.filter(pk__in=keys).only("pk").delete()


def _locked_keys(rows: models.QuerySet) -> list[int]:
    return list(rows.select_for_update().order_by("pk").values_list("pk", flat=True))
