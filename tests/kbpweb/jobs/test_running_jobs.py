import datetime
import threading

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from extraction.errors import InputError
from kbpweb.accounts.models import User
from kbpweb.jobs.models import Job
from kbpweb.jobs.pruning import prune_jobs
from kbpweb.jobs.queue import enqueue, handler, handlers
from kbpweb.jobs.running import CRASHED, run_job
from kbpweb.learning.models import Schedule
from kbpweb.runs.models import Batch
from tests.factories import make_collection, make_document

pytestmark = pytest.mark.django_db


def note_failure(job, **arguments):
    User.objects.create(username=f"failed after {job.attempts}")


@handler("test.add_user", on_failure=note_failure)
def add_user(job, name, errors=0, bad_input=False):
    User.objects.create(username=name)
    if bad_input:
        raise InputError("notes.txt", "is empty")
    if job.attempts <= errors:
        raise RuntimeError("a\0b")


@handler("test.look_from_outside")
def look_from_outside(job):
    def look():
        run_job(job.pk)
        seen.extend(Job.objects.values_list("state", "attempts", "progress", "total"))
        connection.close()

    seen = []
    job.report(3, 10)
    other = threading.Thread(target=look)
    other.start()
    other.join()
    assert seen == [("running", 1, 3, 10)]


def note_failure_at_the_second_try(job):
    if job.attempts == 1:
        raise OperationalError("deadlock detected")
    note_failure(job)


@handler("test.fail_in_an_outage", on_failure=note_failure_at_the_second_try)
def fail_in_an_outage(job):
    raise InputError("notes.txt", "is empty")


def outcome(job):
    run_job(job.pk)
    job.refresh_from_db()
    return job.state, job.error, list(User.objects.values_list("username", flat=True))


def test_a_job_delivered_twice_runs_once():
    job = enqueue("test.add_user", name="ada")
    run_job(job.pk)

    assert outcome(job) == ("done", "", ["ada"])
    assert job.attempts == 1


def test_a_failed_attempt_is_rolled_back_and_tried_again():
    assert outcome(enqueue("test.add_user", name="ada", errors=2)) == ("done", "", ["ada"])


def test_a_job_fails_for_good_after_three_errors():
    job = enqueue("test.add_user", name="ada", errors=3)

    assert outcome(job) == ("failed", "RuntimeError: ab", ["failed after 3"])


def test_bad_input_is_not_tried_again():
    job = enqueue("test.add_user", name="ada", bad_input=True)

    assert outcome(job) == ("failed", "notes.txt: is empty", ["failed after 1"])


def test_a_job_that_killed_three_workers_is_not_started_again():
    job = Job.objects.create(kind="test.add_user", arguments={"name": "ada"}, state="running", attempts=3)

    assert outcome(job) == ("failed", CRASHED, ["failed after 3"])


def test_a_job_stays_unfinished_until_its_failure_can_be_recorded():
    job = enqueue("test.fail_in_an_outage")
    with pytest.raises(OperationalError):
        run_job(job.pk)

    assert outcome(job) == ("failed", "notes.txt: is empty", ["failed after 2"])


def test_an_unknown_kind_fails_with_its_name():
    assert outcome(enqueue("gone")) == ("failed", "This version has no job of the kind 'gone'.", [])


@pytest.mark.django_db(transaction=True)
def test_a_running_job_shows_its_progress_and_cannot_be_taken_by_another_worker():
    assert outcome(enqueue("test.look_from_outside")) == ("done", "", [])


def test_the_time_to_read_grows_with_the_text_and_work_of_any_size_has_no_limit():
    collection = make_collection()
    run, document = collection.runs.create(), make_document(collection, "." * 5_000_000)
    batch = run.batches.create(work=[[document.pk, [], []]])

    assert handlers()[Batch.Kind.READ].time_limit(run_id=run.pk, batch_id=batch.pk) == 51 * 300
    assert not any(handlers()[kind].time_limit for kind in ("import-documents", "retrain", "evaluate"))


def test_only_jobs_that_finished_long_ago_and_that_no_page_shows_are_pruned():
    def finished(kind, days_ago, state="done"):
        return Job.objects.create(kind=kind, state=state, finished_at=timezone.now() - datetime.timedelta(days_ago))

    finished("old", 8)
    finished("old and failed", 8, "failed")
    finished("recent", 6)
    Schedule.objects.create(collection=make_collection(), job=finished("shown", 8))
    Job.objects.create(kind="unfinished")
    Job.objects.update(created_at=timezone.now() - datetime.timedelta(100))

    prune_jobs()

    assert set(Job.objects.values_list("kind", flat=True)) == {"recent", "shown", "unfinished"}
