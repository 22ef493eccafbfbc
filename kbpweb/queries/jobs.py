from kbpweb.corpus.models import Collection
from kbpweb.jobs.models import Job
from kbpweb.jobs.queue import handler
from kbpweb.queries.suggesting import find_suggestions


@handler("suggest-queries", atomic=False)
def suggest(job: Job, collection_id: int) -> None:
    for collection in Collection.objects.filter(pk=collection_id):
        find_suggestions(collection)
