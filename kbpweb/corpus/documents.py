"""Storing documents. Importing again adds only what is new, and changed text becomes a new version."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter

import orjson
from django.db import transaction
from django.utils import timezone

from extraction import records
from extraction.formats.source import SourceDocument
from kbpweb.corpus.bulk import copy_rows, reserve_ids
from kbpweb.corpus.index import index_documents, settle_index
from kbpweb.corpus.locks import Lock, lock
from kbpweb.corpus.models import Collection, Document, IndexRow

_DETAILS = ("title", "date", "url", "genre")
_BATCH_DOCUMENTS = 1_000
_BATCH_CHARACTERS = 10_000_000


@dataclass
class Stored:
    added: int = 0
    updated: int = 0
    unchanged: int = 0

    def __str__(self) -> str:
        return f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} already here"

    def __add__(self, other: "Stored") -> "Stored":
        return Stored(self.added + other.added, self.updated + other.updated, self.unchanged + other.unchanged)


@transaction.atomic
def store_documents(collection: Collection, documents: Iterable[records.Document]) -> Stored:
    """Store and index all the documents, or none if reading them raises."""
    lock(Lock.DOCUMENTS, collection.pk)
    stored = Stored()
    for batch in _batches(documents):
        _store_batch(collection, batch, stored)
    settle_index()
    if stored.added or stored.updated:
        _note_change(collection, stored.added)
    return stored


@transaction.atomic
def withdraw_document(document: Document) -> None:
    """Take a document out of the corpus. Its text stays for the judgments that cite it."""
    lock(Lock.DOCUMENTS, document.collection_id)
    if retired := _retire([document.pk]):
        _note_change(document.collection, -retired)


def restore_document(document: Document) -> None:
    """Make a withdrawn or replaced text the current one."""
    store_documents(document.collection, [SourceDocument(**vars(document.record()), raw_offsets=document.raw_offsets)])


def _retire(keys: list[int]) -> int:
    IndexRow.objects.filter(document__in=keys).delete()
    return Document.objects.filter(pk__in=keys, is_current=True).update(is_current=False)


def _note_change(collection: Collection, more_documents: int) -> None:
    census = collection.census()
    census.documents += more_documents
    census.changed_at = timezone.now()
    census.save()


def _batches(documents: Iterable[records.Document]) -> Iterator[dict[str, records.Document]]:
    batch: dict[str, records.Document] = {}
    characters = 0
    for document in documents:
        if document.id in batch or len(batch) == _BATCH_DOCUMENTS or characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = {}, 0
        batch[document.id] = document
        characters += len(document.text)
    yield batch


def _store_batch(collection: Collection, batch: dict[str, records.Document], stored: Stored) -> None:
    versions = collection.documents.filter(external_id__in=batch).defer("text", "raw_offsets")
    known = {(row.external_id, row.digest): row for row in versions}
    current = {row.external_id: row.pk for row in known.values() if row.is_current}
    new: list[tuple[records.Document, str]] = []
    edited, superseded, restored = [], [], []
    for document in batch.values():
        digest = hashlib.sha256(document.text.encode() + _raw_offsets(document)).hexdigest()
        row = known.get((document.id, digest))
        if document.id in current and not (row and row.is_current):
            superseded.append(current[document.id])
        if row is None:
            new.append((document, digest))
        elif _take_details(row, document) or not row.is_current:
            # Text that comes back is its old version again, which judgments of evidence name.
            if not row.is_current:
                restored.append((row.pk, document))
            row.is_current = True
            edited.append(row)

    _retire(superseded)
    Document.objects.bulk_update(edited, ["is_current", *_DETAILS])
    index_documents(collection, restored + _insert(collection, new))

    added = len(batch) - len(current)
    unchanged = len(batch) - len(new) - len(edited)
    stored.added += added
    stored.unchanged += unchanged
    stored.updated += len(batch) - added - unchanged


def _take_details(row: Document, document: records.Document) -> bool:
    """Copy the details that the source gives, and say whether any is new."""
    changes = {name: value for name in _DETAILS if (value := getattr(document, name)) and value != getattr(row, name)}
    for name, value in changes.items():
        setattr(row, name, value)
    return bool(changes)


def _insert(collection: Collection, new: list[tuple[records.Document, str]]) -> list[tuple[int, records.Document]]:
    keys = reserve_ids(Document, len(new))
    given, details = (collection.pk, True, timezone.now()), attrgetter(*_DETAILS)
    copy_rows(
        Document,
        f"id, collection_id, is_current, created_at, external_id, text, digest, raw_offsets, {', '.join(_DETAILS)}",
        (
            (key, *given, document.id, document.text, digest, _raw_offsets(document).decode(), *details(document))
            for key, (document, digest) in zip(keys, new, strict=True)
        ),
    )
    return [(key, document) for key, (document, _) in zip(keys, new, strict=True)]


def _raw_offsets(document: records.Document) -> bytes:
    return orjson.dumps(getattr(document, "raw_offsets", ()))
