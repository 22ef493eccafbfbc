from django.db import transaction

from kbpweb.accounts.models import User
from kbpweb.corpus.models import Document
from kbpweb.queries.models import Query
from kbpweb.runs.combining import combine
from kbpweb.runs.scoring import lock_queries, note_new_ranking


@transaction.atomic
def set_namesake(query: Query, document: Document, user: User, is_namesake: bool) -> None:
    """Say whether a document is about someone else of the query's name. Its evidence goes or comes back at once."""
    lock_queries([query.pk])
    query.namesakes.filter(document__external_id=document.external_id).delete()
    if is_namesake:
        query.namesakes.create(document=document, marked_by=user)
    combine(query.collection, [query.pk])
    note_new_ranking(query.collection_id)
