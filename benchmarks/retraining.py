"""Time retraining and rescoring a made-up collection, as the worker does it. The last line is JSON.

Each response supports a fill of its own, which is the costliest case, and has as many features as a real one.
"""

import json
import random
import time
from typing import TYPE_CHECKING

import click

from benchmarks.scratch import scratch_installation
from extraction.systems import shipped_model

if TYPE_CHECKING:
    from kbpweb.corpus.models import Collection

FEATURES = 40
ROUNDS = 3


def make_scored_collection(responses: int, rng: random.Random) -> "Collection":
    from django.db import connection

    from benchmarks.review.synthetic import make_collection
    from kbpweb.corpus.bulk import update_rows
    from kbpweb.learning.models import Schedule
    from kbpweb.runs.models import Response
    from kbpweb.runs.scoring import rescore

    collection = make_collection(responses)
    Schedule.objects.create(collection=collection, retrain_after=0)
    names = sorted(shipped_model(collection.system).weights)
    ids = Response.objects.order_by("pk").values_list("pk", flat=True)
    rows = [(pk, json.dumps(dict.fromkeys(rng.sample(names, FEATURES), 1.0))) for pk in ids]
    update_rows(Response, {"features": "text"}, rows)
    rescore(collection)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    return collection


def label(collection: "Collection", count: int, rng: random.Random) -> None:
    """Judge as a reviewer who finds the model too hopeful, so that there is something to learn."""
    from django.db import transaction

    from kbpweb.review.judging import new_judgment, store
    from kbpweb.review.models import Queue

    unjudged = list(collection.fills.filter(verdict="").order_by("pk").values_list("pk", flat=True))
    fills = collection.fills.filter(pk__in=rng.sample(unjudged, count)).order_by("pk")
    verdicts = ((fill, "correct" if rng.random() < fill.confidence / 2 else "wrong") for fill in fills)
    with transaction.atomic():
        store(collection, [new_judgment(fill, None, verdict, Queue.KEY) for fill, verdict in verdicts])


@click.command(help=__doc__)
@click.option("--responses", type=click.IntRange(1000), default=100_000, show_default=True)
def main(responses: int) -> None:
    with scratch_installation():
        from kbpweb.learning.retraining import retrain

        rng, seconds = random.Random(0), []
        collection = make_scored_collection(responses, rng)
        for _ in range(ROUNDS):
            label(collection, responses // 100, rng)
            start = time.perf_counter()
            retraining = retrain(collection)
            seconds.append(round(time.perf_counter() - start, 2))
            if not (retraining and retraining.went_live):
                raise click.ClickException("The new model was held back, so nothing was rescored.")
    click.echo(json.dumps({"responses": responses, "rounds_s": seconds, "median_s": sorted(seconds)[ROUNDS // 2]}))


if __name__ == "__main__":
    main()
