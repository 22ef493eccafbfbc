import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Field, File, Query, Router, Schema, Status, UploadedFile

from extraction.formats.documents import read_documents
from kbpweb.api.schemas import Body, Counts, Page, Paging, Text, as_file, cleaned, one_of
from kbpweb.api.tokens import Request
from kbpweb.corpus.access import collection_for
from kbpweb.corpus.documents import Stored, store_documents, withdraw_document
from kbpweb.corpus.forms import UploadForm
from kbpweb.corpus.importing import start_import
from kbpweb.corpus.models import Document, Import, Role

router = Router()


class DocumentIn(Body):
    id: str = Field(
        pattern=r"\w", description="Your own id. It is returned as `external_id`.", examples=["gazette-0412"]
    )
    text: str = Field(examples=["Ada Quill, a chemist, was born in Leeds."])
    title: str | None = None
    date: datetime.date | None = None
    url: str | None = None
    genre: str | None = Field(None, examples=["news"])


class DocumentSummary(Schema):
    id: int
    external_id: str
    title: str
    date: datetime.date | None
    url: str
    genre: str


class DocumentOut(DocumentSummary):
    is_current: bool = Field(description="False once it has been withdrawn or replaced by a new version.")
    text: str


class ImportOut(Counts):
    id: int
    state: str = one_of(Import.State.values)
    names: list[str]
    problems: list[str] = Field(description="One line for each file that could not be read in full.")


@router.get("/{int:collection_id}/documents", response=Page[DocumentSummary])
def list_documents(request: Request, collection_id: int, paging: Query[Paging], external_id: Text | None = None) -> Any:
    documents = collection_for(request.auth, collection_id).documents.filter(is_current=True)
    if external_id is not None:
        documents = documents.filter(external_id=external_id)
    return paging.by_id(documents.defer("text", "raw_offsets"))


@router.post("/{int:collection_id}/documents", response=Counts)
def add_documents(request: Request, collection_id: int, documents: list[DocumentIn]) -> Stored:
    """Needs the admin role. New text under a known id becomes a new version."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    with as_file(documents) as file:
        return store_documents(collection, read_documents(*file))


@router.get("/{int:collection_id}/documents/{int:document_id}", response=DocumentOut)
def get_document(request: Request, collection_id: int, document_id: int) -> Document:
    return get_object_or_404(collection_for(request.auth, collection_id).documents, pk=document_id)


@router.delete("/{int:collection_id}/documents/{int:document_id}", response={204: None})
def withdraw(request: Request, collection_id: int, document_id: int) -> Any:
    """Needs the admin role. Later runs leave the document out; its text stays for the judgments that cite it."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    withdraw_document(get_object_or_404(collection.documents, pk=document_id))
    return Status(204, None)


@router.post("/{int:collection_id}/imports", response={202: ImportOut})
def upload_documents(request: Request, collection_id: int, files: File[list[UploadedFile]]) -> Any:
    """Needs the admin role. Takes files and archives of any supported format, which a worker then reads."""
    collection = collection_for(request.auth, collection_id, Role.ADMIN)
    return Status(202, start_import(collection, cleaned(UploadForm({}, request.FILES))["files"], request.auth))


@router.get("/{int:collection_id}/imports/{int:import_id}", response=ImportOut)
def get_import(request: Request, collection_id: int, import_id: int) -> Import:
    return get_object_or_404(collection_for(request.auth, collection_id).imports, pk=import_id)
