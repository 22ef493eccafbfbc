from kbpweb.corpus.deleting import remove_rows
from kbpweb.corpus.documents import Stored
from kbpweb.corpus.importing import close_import, finish_import
from kbpweb.corpus.models import Collection, Import
from kbpweb.jobs.models import Job
from kbpweb.jobs.queue import handler


def _import_failed(job: Job, import_id: int) -> None:
    for upload in Import.objects.filter(pk=import_id):
        close_import(upload, Stored(), [f"{upload}: {job.error}"])


@handler("import-documents", on_failure=_import_failed)
def import_documents(job: Job, import_id: int) -> None:
    for upload in Import.objects.filter(pk=import_id):
        finish_import(upload)


def _deletion_failed(job: Job, collection_id: int) -> None:
    Collection.with_deleted.filter(pk=collection_id).update(is_deleted=False)


@handler("delete-collection", on_failure=_deletion_failed)
def remove_collection(job: Job, collection_id: int) -> None:
    for collection in Collection.with_deleted.filter(pk=collection_id):
        remove_rows(collection)
