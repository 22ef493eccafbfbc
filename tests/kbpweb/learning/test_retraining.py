from dataclasses import replace

import pytest
from django.urls import reverse

from extraction.confidence.model import ConfidenceModel
from kbpweb.corpus.models import Role
from kbpweb.jobs.models import Job
from kbpweb.learning import retraining
from kbpweb.learning.models import Retraining
from kbpweb.learning.retraining import retrain
from kbpweb.learning.scheduling import schedule_of, start_retraining
from kbpweb.learning.training_set import TrainingSet
from kbpweb.review.judging import judge
from kbpweb.review.labels import Label
from kbpweb.review.models import Queue
from kbpweb.runs.scoring import live_model
from tests.factories import make_collection, make_fill, make_member, make_query


def teach(queries, reviewer, chemist="correct", baker="wrong"):
    for query in queries:
        judge(query.fills.get(value="chemist"), reviewer, chemist)
        judge(query.fills.get(value="baker"), reviewer, baker)


def confidences(query):
    return dict(query.fills.values_list("value", "confidence"))


def post(client, name, collection, *arguments, **data):
    return client.post(reverse(f"learning:{name}", args=[collection.pk, *arguments]), data, follow=True)


def page(client, name, collection, *arguments):
    return client.get(reverse(f"learning:{name}", args=[collection.pk, *arguments])).text


def test_the_button_teaches_the_model_about_entities_that_nobody_judged(client, collection, people, admin, run_jobs):
    teach(people[:6], admin)
    assert confidences(people[7])["chemist"] == confidences(people[7])["baker"]

    assert "Waiting for a worker" in post(client, "retrain", collection).text
    run_jobs()

    assert confidences(people[7])["chemist"] > confidences(people[7])["baker"]
    made = Retraining.objects.get()
    assert (made.correct, made.wrong, made.entities, made.started_by) == (6, 6, 6, admin)
    assert made.brier_after < made.brier_before
    assert {move[0] for move in made.moved_fills} == {f.pk for query in people[6:] for f in query.fills.all()}
    assert {name: change > 0 for name, change, _ in made.moved_features} == {"pattern=lab": True, "pattern=oven": False}
    assert "no worse than the shipped model" in page(client, "version", collection, 1)


def test_labels_that_do_not_carry_over_to_other_entities_are_held_back(client, collection, people, admin):
    teach(people[:2], admin)
    teach(people[2:3], admin, chemist="wrong", baker="correct")
    before = confidences(people[7])

    made = retrain(collection)

    assert made.brier_after > made.brier_before
    assert not made.went_live
    assert not made.version.is_live
    assert confidences(people[7]) == before
    assert "Held back: worse" in page(client, "model", collection)


def test_the_live_model_gets_no_credit_for_the_entities_that_it_was_trained_on(collection, people, admin):
    teach(people[:4], admin)
    first = retrain(collection)
    # A label with no features of its own hardly changes the model, so the two figures must hardly differ.
    judge(make_fill(people[0], value="poet", features={}), admin, "correct")

    second = retrain(collection)

    assert second.previous == first.version
    assert second.brier_before == pytest.approx(second.brier_after, abs=0.003)
    assert second.brier_before != second.brier_after


def test_correcting_the_labels_beats_the_model_that_learnt_the_wrong_ones(collection, people, admin):
    teach(people[:6], admin, chemist="wrong", baker="correct")
    retrain(collection)
    teach(people[:6], admin)

    made = retrain(collection)

    assert made.brier_after < made.brier_before
    assert confidences(people[7])["chemist"] > confidences(people[7])["baker"]


def test_weak_responses_beside_a_strong_one_do_not_teach_that_weak_responses_are_right():
    anchor = ConfidenceModel({"strong": 3.0, "weak": -2.0})
    rows = [Label(fill, fill, {clue: 1.0}, True, True) for fill in range(50) for clue in ("strong", "weak")]

    model = TrainingSet(anchor, rows).fit()

    assert model.weights["strong"] > 3
    assert model.weights["weak"] == -2


def test_one_entity_cannot_be_tested_so_its_model_stays_back(client, collection, people, admin):
    teach(people[:1], admin)

    assert not retrain(collection).went_live
    assert "Judge a second entity" in page(client, "version", collection, 1)


def test_the_same_labels_make_no_second_version(client, collection, people, admin, run_jobs):
    teach(people[:6], admin)
    retrain(collection)

    assert retrain(collection) is None
    assert collection.model_versions.count() == 1


def test_without_labels_the_page_says_why_nothing_happened(client, collection, people, admin, run_jobs):
    judge(people[0].fills.first(), admin, "unsure")
    post(client, "retrain", collection)
    run_jobs(allow_failure=True)

    assert "nothing to learn from" in page(client, "model", collection)


def test_any_version_and_the_shipped_model_can_be_restored(client, collection, people, admin, run_jobs):
    shipped = confidences(people[7])
    teach(people[:3], admin)
    retrain(collection)
    first = confidences(people[7])
    teach(people[3:6], admin)
    retrain(collection)
    assert confidences(people[7]) not in (shipped, first)

    post(client, "restore", collection, 1)
    run_jobs()
    assert confidences(people[7]) == first

    post(client, "restore_shipped", collection)
    run_jobs()
    assert confidences(people[7]) == shipped


def test_weights_for_other_features_are_not_restored(client, collection, people, admin):
    teach(people[:3], admin)
    version = retrain(collection).version
    version.weights = replace(live_model(collection), feature_version=-1).to_dict()
    version.save()

    assert "another system or release" in post(client, "restore", collection, 1).text
    assert not Job.objects.exists()


def test_a_retraining_killed_while_rescoring_finishes_the_same_version(
    collection, people, admin, run_jobs, monkeypatch
):
    make_live = retraining.make_live

    def fail_once(*arguments):
        monkeypatch.setattr(retraining, "make_live", make_live)
        raise MemoryError

    monkeypatch.setattr(retraining, "make_live", fail_once)
    teach(people[:6], admin)
    start_retraining(collection)
    run_jobs()

    assert collection.model_versions.get().is_live
    assert confidences(people[7])["chemist"] > confidences(people[7])["baker"]


def test_pressing_twice_queues_one_job(client, collection, people, admin):
    assert start_retraining(collection) == start_retraining(collection)
    assert "being changed already" in post(client, "restore_shipped", collection).text
    assert Job.objects.count() == 1


@pytest.mark.parametrize(("after", "jobs"), [(4, [0, 1, 1, 2]), (0, [0, 0, 0, 0])])
def test_retraining_starts_by_itself_after_the_set_number_of_labels(
    client, collection, people, admin, run_jobs, django_capture_on_commit_callbacks, monkeypatch, after, jobs
):
    monkeypatch.setattr("kbpweb.jobs.queue.send", lambda job_ids: None)
    post(client, "schedule", collection, retrain_after=after)
    counts = []
    for query in people[:4]:
        with django_capture_on_commit_callbacks(execute=True):
            judge(query.fills.first(), admin, "unsure")
            teach([query], admin)
        run_jobs()
        counts.append(Job.objects.filter(kind="retrain").count())

    assert counts == jobs


def test_a_bad_schedule_is_not_saved(client, collection, admin):
    assert "Not saved" in post(client, "schedule", collection, retrain_after="-1").text
    assert schedule_of(collection).retrain_after == 100


def test_a_verdict_against_the_pattern_is_doubted_until_it_is_corrected(collection, admin):
    queries = [make_query(collection, f"Person {number}") for number in range(8)]
    for query in queries:
        make_fill(query, value="chemist", features={"pattern=lab": 20.0})
        make_fill(query, value="baker", features={"pattern=oven": 20.0})
    teach(queries, admin)
    slip = queries[3].fills.get(value="chemist")
    judge(slip, admin, "wrong")

    retrain(collection)
    assert [(doubt.fill, doubt.verdict) for doubt in collection.doubts.all()] == [(slip, "wrong")]

    judge(slip, admin, "correct", Queue.DOUBTED)
    retrain(collection)
    assert not collection.doubts.exists()


def test_reviewers_retrain_but_only_admins_restore(client, collection, people):
    client.force_login(make_member(collection, Role.VIEWER))
    assert post(client, "retrain", collection).status_code == 403
    client.force_login(make_member(collection, Role.REVIEWER))
    assert post(client, "retrain", collection).status_code == 200
    assert post(client, "restore_shipped", collection).status_code == 403
    assert post(client, "schedule", collection, retrain_after=5).status_code == 403


def test_a_version_belongs_to_its_collection(client, collection, people, admin):
    teach(people[:3], admin)
    retrain(collection)
    other = make_collection()
    client.force_login(make_member(other, Role.ADMIN))

    assert post(client, "restore", other, 1).status_code == 404
