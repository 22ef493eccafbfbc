"""A made-up collection in the middle of its review, with a row of every kind that a page can show."""

import random
import uuid

from django.db import connection, transaction

from benchmarks.review.synthetic import make_collection
from extraction.records import Fact
from extraction.slots import Kind
from kbpweb.accounts.models import User
from kbpweb.corpus.bulk import batched
from kbpweb.corpus.models import Census, Collection, Role
from kbpweb.learning.evaluating import evaluate_collection
from kbpweb.learning.models import Schedule
from kbpweb.learning.retraining import retrain
from kbpweb.queries.facts import store_facts
from kbpweb.review import audit
from kbpweb.review.bulk import judge_in_bulk
from kbpweb.review.judging import new_judgment, store
from kbpweb.review.models import Queue
from kbpweb.runs.models import Fill, Run

JUDGED_SHARE = 0.05  # One by one. A fifth of those are judged twice, and as many again are judged in bulk.
FILLS_A_USER = 500
FILLS_A_BATCH = 25


def reviewed_collection(size: int) -> Collection:
    collection = make_collection(size)
    collection.name = f"{size} fills"
    collection.save()
    Census.objects.create(collection=collection, documents=collection.documents.count())
    Schedule.objects.create(collection=collection, retrain_after=0)
    collection.runs.create(state=Run.State.DONE)
    collection.imports.create(names=["articles.jsonl"], state="done")
    names = collection.queries.values_list("name", flat=True)
    store_facts(collection, (Fact(name, Kind.PER, "per:title", "poet") for name in names))
    users = User.objects.bulk_create(User(username=f"user{collection.pk}-{n}") for n in range(size // FILLS_A_USER))
    for user in users[:10]:
        collection.memberships.create(user=user, role=Role.REVIEWER)
    _judge(collection, users[:10], round(size * JUDGED_SHARE))
    retrain(collection)
    collection.evaluations.create(report=evaluate_collection(collection, ablation=False))
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")
    return collection


@transaction.atomic
def _judge(collection: Collection, team: list[User], count: int) -> None:
    rng = random.Random(1)

    def give(fills: list[Fill], queue: Queue) -> None:
        verdicts = ["correct" if rng.random() < fill.confidence else "wrong" for fill in fills]
        store(collection, [new_judgment(f, rng.choice(team), v, queue) for f, v in zip(fills, verdicts, strict=True)])

    ranked = list(collection.fills.order_by("-confidence")[: 2 * count])
    give(ranked[:count] + ranked[:count:5], Queue.RANKED)
    for fills in batched(ranked[count:], FILLS_A_BATCH):
        judge_in_bulk(collection, {fill.pk: "" for fill in fills}, team[0], "correct", uuid.uuid4())
    give(list(collection.fills.filter(draws__in=audit.draw(collection, 200))), Queue.AUDIT)
