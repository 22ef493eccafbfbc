import io

from extraction.evaluation.keys import read_any_key
from kbpweb.corpus.models import Collection
from kbpweb.jobs.models import Job
from kbpweb.jobs.queue import handler
from kbpweb.learning.evaluating import evaluate_collection
from kbpweb.learning.models import Evaluation
from kbpweb.learning.retraining import retrain
from kbpweb.runs.scoring import make_live


# Rescoring commits as it goes, so that reviewers never wait for the whole of it.
@handler("retrain", atomic=False)
def retrain_model(job: Job, collection_id: int, user_id: int | None) -> None:
    if retrain(Collection.objects.get(pk=collection_id), user_id, job) is None:
        job.report(1, 1, "The labels have not changed, so neither has the model.")


@handler("restore model", atomic=False)
def restore_model(job: Job, collection_id: int, version_id: int | None) -> None:
    collection = Collection.objects.get(pk=collection_id)
    make_live(collection, collection.model_versions.get(pk=version_id) if version_id else None)


@handler("evaluate", atomic=False)
def evaluate(job: Job, evaluation_id: int) -> None:
    evaluation = Evaluation.objects.get(pk=evaluation_id)
    key = read_any_key(evaluation.key_name, io.BytesIO(evaluation.key)) if evaluation.key else None
    evaluation.report = evaluate_collection(evaluation.collection, key, progress=job.report)
    evaluation.save(update_fields=["report"])
