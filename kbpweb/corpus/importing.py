"""Importing files of documents, from disk or from an upload."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from django.core.files import File
from django.db import transaction

from extraction import records
from extraction.errors import InputError
from extraction.formats.documents import Report, read_documents, read_documents_at
from extraction.formats.files import one_line, quoted
from kbpweb.accounts.models import User
from kbpweb.corpus.documents import Stored, store_documents
from kbpweb.corpus.models import Collection, Import
from kbpweb.jobs.queue import enqueue

_PART_BYTES = 8_000_000

Seen = dict[str, tuple[int, str]]  # Each id's text, hashed, and its source.


def import_paths(collection: Collection, paths: Sequence[Path], report: Report) -> Stored:
    """Store nothing if one of the paths cannot be read. A bad file inside a folder or archive is only reported."""
    seen: Seen = {}
    documents = (document for path in paths for document in _distinct(str(path), read_documents_at(path, report), seen))
    return store_documents(collection, documents)


@transaction.atomic
def start_import(collection: Collection, files: Sequence[File], user: User | None = None) -> Import:
    upload = collection.imports.create(names=[one_line(file.name or "") for file in files], created_by=user)
    for number, file in enumerate(files):
        while data := file.read(_PART_BYTES):
            upload.parts.create(file_number=number, data=data)
    enqueue("import-documents", import_id=upload.pk)
    return upload


@transaction.atomic
def finish_import(upload: Import) -> None:
    """Store each uploaded file whole or not at all, and name those that cannot be read."""
    problems: list[InputError] = []
    total = Stored()
    seen: Seen = {}
    for number, name in enumerate(upload.names):
        with TemporaryFile() as file:
            for key in upload.parts.filter(file_number=number).order_by("pk").values_list("pk", flat=True):
                file.write(upload.parts.get(pk=key).data)
            file.seek(0)
            try:
                documents = _distinct(name, read_documents(name, file, problems.append), seen)
                total += store_documents(upload.collection, documents)
            except InputError as error:
                problems.append(error)
    close_import(upload, total, [str(problem) for problem in problems])


def close_import(upload: Import, stored: Stored, problems: list[str]) -> None:
    upload.added, upload.updated, upload.unchanged = stored.added, stored.updated, stored.unchanged
    upload.problems = [one_line(problem) for problem in problems]
    upload.state = Import.State.FAILED if stored == Stored() else Import.State.DONE
    upload.save()
    upload.parts.all().delete()


def _distinct(source: str, documents: Iterable[records.Document], seen: Seen) -> Iterator[records.Document]:
    """Refuse two texts under one id in one import: the second would hide the first."""
    found: Seen = {}
    for document in documents:
        if document.id not in seen:
            found[document.id] = hash(document.text), source
            yield document
        elif seen[document.id][0] != hash(document.text):
            other = seen[document.id][1]
            raise InputError(source, f"the id {quoted(document.id)} belongs to another text in {other}; rename one")
    seen.update(found)
