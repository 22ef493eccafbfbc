from django.db import transaction
from django.db.models import Sum

from kbpweb.accounts.models import User
from kbpweb.corpus.models import Document
from kbpweb.jobs.locks import COMBINING, advisory_lock
from kbpweb.jobs.queue import enqueue
from kbpweb.queries.models import Query
from kbpweb.runs.combining import RESPONSES_AT_ONCE, combine
from kbpweb.runs.scoring import lock_queries, note_new_ranking


def set_namesake(query: Query, document: Document, user: User, is_namesake: bool) -> bool:
    """Say whether a document is about someone else of the query's name, so that its evidence goes or comes back.

    Return whether that has happened already. Where it would take seconds, it is left to a job.
    """
    with advisory_lock(COMBINING, query.pk) as is_free, transaction.atomic():
        lock_queries([query.pk])
        query.namesakes.filter(document__external_id=document.external_id).delete()
        if is_namesake:
            query.namesakes.create(document=document, marked_by=user)
        if is_free and query.fills.aggregate(total=Sum("response_count", default=0))["total"] <= RESPONSES_AT_ONCE:
            apply_namesakes(query)
            return True
        enqueue("apply-namesakes", query_id=query.pk)
        return False


def apply_namesakes(query: Query) -> None:
    combine(query.collection, [query.pk])
    note_new_ranking(query.collection_id)
