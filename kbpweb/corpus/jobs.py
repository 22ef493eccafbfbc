from kbpweb.corpus.documents import Stored
from kbpweb.corpus.importing import close_import, finish_import
from kbpweb.corpus.models import Import
from kbpweb.jobs.models import Job
from kbpweb.jobs.queue import handler


def _import_failed(job: Job, import_id: int) -> None:
    for upload in Import.objects.filter(pk=import_id):
        close_import(upload, Stored(), [f"{upload}: {job.error}"])


@handler("import-documents", on_failure=_import_failed)
def import_documents(job: Job, import_id: int) -> None:
    for upload in Import.objects.filter(pk=import_id):
        finish_import(upload)
