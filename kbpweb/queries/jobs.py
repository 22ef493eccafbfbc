from kbpweb.corpus.models import Collection, seconds_to_read
from kbpweb.jobs.models import Job
from kbpweb.jobs.queue import handler
from kbpweb.queries.suggesting import SAMPLE_BYTES, find_suggestions


@handler("suggest-queries", atomic=False, time_limit=lambda collection_id: seconds_to_read(SAMPLE_BYTES))
def suggest(job: Job, collection_id: int) -> None:
    for collection in Collection.objects.filter(pk=collection_id):
        find_suggestions(collection)
