"""Simulate a reviewer from a key: what retraining gains, and what the stopping rule promises and saves.

    python -m benchmarks.learning FOLDER    # with corpus.jsonl, queries.xml and key.jsonl

The candidates are the fills that the review list shows by default, less those that the key cannot judge.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click
import numpy as np

from benchmarks.scratch import scratch_installation
from extraction.confidence.stopping import AuditList, State, lots
from extraction.errors import InputError
from extraction.evaluation.metrics import brier
from extraction.training.keys import AnswerKey, read_answer_key

if TYPE_CHECKING:
    from kbpweb.corpus.models import Collection

LABELS = 300
RECALL = 0.8
AUDITS_A_LOOK = 5


class Trial(NamedTuple):
    accepted: int
    kept: bool
    audits: int
    judgments: int  # Audits included.
    in_random_order: int


def run_trial(confidences: np.ndarray, is_answer: np.ndarray, truth: np.ndarray, precision: float, seed: int) -> Trial:
    """Audit for as long as the stopping page advises it, then judge down the ranking until enough is exported."""
    order, keys = lots(len(truth), np.random.default_rng(seed))
    frozen, truth = AuditList(keys, confidences[order], is_answer[order]), truth[order]
    verdicts, wanted = np.where(truth, State.CORRECT, State.WRONG), np.ceil(RECALL * truth.sum())
    states, exported = np.full(len(truth), State.OPEN), np.zeros(len(truth), bool)
    accepted = np.zeros(0, int)
    while truth[exported].sum() < wanted and frozen.forecast(states, precision):
        for position, _ in frozen.draw(states, states != State.OPEN, precision, AUDITS_A_LOOK):
            states[position] = verdicts[position]
        acceptance = frozen.accept(states, precision)
        accepted = acceptance.positions if acceptance else accepted[:0]
        exported = states == State.CORRECT
        exported[accepted] = True
    # What is left lies below the threshold, so judging it takes nothing from the promise.
    left = np.flatnonzero((states == State.OPEN) & ~exported)
    ranked = truth[left[np.argsort(-frozen.confidences[left], kind="stable")]]
    audits = int(np.sum(states != State.OPEN))
    return Trial(
        len(accepted),
        not len(accepted) or truth[accepted].mean() >= precision,
        audits,
        audits + _judgments_to_find(wanted - truth[exported].sum(), ranked),
        _judgments_to_find(wanted, truth),
    )


def _judgments_to_find(wanted: float, truth: np.ndarray) -> int:
    return int(np.searchsorted(np.cumsum([0, *truth]), wanted))


def stopping_figures(
    collection: "Collection", truth: dict[int, bool], precision: float, trials: int
) -> dict[str, float]:
    from kbpweb.review.audit import current_progress, start_audit

    start_audit(collection, precision)
    progress = current_progress(collection)
    assert progress
    position_of = {fill_id: position for position, fill_id in enumerate(progress.fill_ids.tolist())}
    known = [position_of[fill_id] for fill_id in truth]
    ranking = progress.frozen.confidences[known], progress.frozen.is_answer[known], np.array(list(truth.values()))
    done = [run_trial(*ranking, precision, seed) for seed in range(trials)]
    accepted, kept, audits, judgments, in_random_order = np.array(done).T
    ranked = ranking[2][np.argsort(-ranking[0], kind="stable")]
    return {
        "promise_kept": kept.mean(),
        "trials_accepting": np.mean(accepted > 0),
        "accepted_median": np.median(accepted),
        "audits_median": np.median(audits),
        "effort_saved": in_random_order.mean() / judgments.mean(),
        "effort_saved_by_ranking_alone": in_random_order.mean() / _judgments_to_find(RECALL * ranked.sum(), ranked),
        "top_quarter_correct": ranked[: len(ranked) // 4 + 1].mean(),
    }


def retraining_figures(collection: "Collection", truth: dict[int, bool]) -> dict[str, float]:
    """Judge fills of half the entities, in turn the highest, the most uncertain and a random one. Test on the rest."""
    from kbpweb.accounts.models import User
    from kbpweb.learning.models import Schedule
    from kbpweb.learning.retraining import retrain
    from kbpweb.review.judging import judge

    random, fills = np.random.default_rng(0), collection.fills.in_bulk(truth)
    entities = list(collection.queries.order_by("external_id").values_list("pk", flat=True))
    unseen = set(random.permutation(entities)[::2].tolist())
    tests = [fills[pk] for pk in truth if fills[pk].query_id in unseen]
    pool = [fills[pk] for pk in truth if fills[pk].query_id not in unseen]
    queues = (
        sorted(pool, key=lambda fill: -fill.confidence),
        sorted(pool, key=lambda fill: abs(fill.confidence - 0.5)),
        [pool[position] for position in random.permutation(len(pool))],
    )
    judged = list(dict.fromkeys(fill for turn in zip(*queues, strict=True) for fill in turn))[:LABELS]
    Schedule.objects.create(collection=collection, retrain_after=0)
    reviewer = User.objects.create_user("simulated reviewer")
    for fill in judged:
        judge(fill, reviewer, "correct" if truth[fill.pk] else "wrong")
    retrain(collection)
    now, correct = dict(collection.fills.values_list("pk", "confidence")), [truth[fill.pk] for fill in tests]
    return {
        "labels": len(judged),
        "brier_before": brier([fill.confidence for fill in tests], correct),
        "brier_after": brier([now[fill.pk] for fill in tests], correct),
    }


def measure(collection: "Collection", key: AnswerKey, precision: float, trials: int) -> dict[str, float]:
    from kbpweb.review.queues import open_fills

    columns = ("query__external_id", "slot", "value")
    listed = list(open_fills(collection).order_by(*columns).values_list("pk", *columns))
    truth = {pk: label for pk, *fill in listed if (label := key.label(*fill)) is not None}
    if not any(truth.values()):
        raise InputError(str(collection), "the key finds no correct fill")
    return {
        "fills": len(truth),
        "share_correct": float(np.mean(list(truth.values()))),
        "fills_outside_key": len(listed) - len(truth),
        "precision": precision,
        **stopping_figures(collection, truth, precision, trials),
        **retraining_figures(collection, truth),
    }


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--precision", type=click.FloatRange(0.5, 0.999), default=0.9, show_default=True)
@click.option("--trials", type=click.IntRange(1), default=200, show_default=True)
def main(folder: Path, precision: float, trials: int) -> None:
    try:
        key = read_answer_key(folder / "key.jsonl")
        with scratch_installation(worker=True):
            from kbpweb.commands._inputs import Inputs
            from kbpweb.commands._progress import follow
            from kbpweb.corpus.collections import create_collection
            from kbpweb.runs.starting import start_run

            collection = create_collection(str(folder))
            Inputs([folder / "corpus.jsonl"], folder / "queries.xml", [], []).store(collection)
            follow(start_run(collection))
            figures = measure(collection, key, precision, trials)
    except InputError as error:
        raise click.ClickException(str(error)) from error
    click.echo(json.dumps({name: round(value, 4) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
