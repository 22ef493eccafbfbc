from unittest.mock import Mock

import pytest

from extraction.errors import InputError
from extraction.records import Fact
from extraction.slots import Kind
from extraction.systems import SYSTEMS
from kbpweb.jobs.models import Job
from kbpweb.review.judging import judge
from kbpweb.runs.fills import fill_for, import_facts
from kbpweb.runs.models import Learned, Response
from kbpweb.runs.starting import start_run
from tests.factories import make_document, make_query, make_user

PEOPLE = ["Maria Lopez", "Peter Brown", "Anna Berg", "John Weller", "Laura Finch", "David Stone"]
CITIES = ["Paris", "Berlin", "Madrid", "Lisbon", "Vienna", "Dublin"]


def pipelines():
    return set(Response.objects.values_list("pipeline", flat=True))


def test_a_systems_responses_replace_the_last_ones_and_going_back_reads_nothing(collection, run):
    run()
    first = pipelines()

    run(system="iirg3", query_ids=[collection.queries.get(external_id="bo").pk])
    assert collection.system == "iirg3" and pipelines() == set(SYSTEMS["iirg3"].pipelines) != first

    assert run(system="default").documents_read == 0 and pipelines() == first


def test_confirmed_fills_and_reference_facts_teach_a_wording_that_no_shipped_pipeline_knows(collection, run):
    def patterns_found_it():
        found = Response.objects.filter(fill__query=unknown, fill__slot="per:city_of_birth", value="Dublin")
        return found.filter(pipeline__startswith="bootstrapped").exists()

    for person, city in zip(PEOPLE, CITIES, strict=True):
        make_document(collection, f"{person} first glimpsed daylight in {city}.")
    seeds = list(zip(PEOPLE[:-1], CITIES, strict=False))
    for person, city in seeds[:2]:
        judge(fill_for(make_query(collection, person), "per:city_of_birth", city), make_user(), "correct")
    import_facts(collection, [Fact(person, Kind.PER, "per:city_of_birth", city) for person, city in seeds[2:]])
    unknown = make_query(collection, PEOPLE[-1])
    run(system="nyu")
    assert not patterns_found_it()

    run(learns=True)

    assert patterns_found_it() and (Learned.objects.get().fact_count, Learned.objects.get().document_count) == (5, 5)
    assert run().documents_read == 0 and patterns_found_it()


def test_learning_without_seeds_leaves_the_shipped_pipelines(collection, run):
    assert run(system="nyu", learns=True).state == "done" and not Learned.objects.exists()


def test_learning_has_a_time_limit_and_its_failure_says_what_to_do(collection, run, monkeypatch):
    monkeypatch.setattr("kbpweb.runs.jobs.learn_from", Mock(side_effect=RecursionError("too deep")))

    failed = run(system="nyu", learns=True, allow_failure=True)

    assert (failed.state, Job.objects.get().deadline is not None) == ("failed", True)
    assert failed.error.startswith("Learning from known facts failed: RecursionError: too deep. A document may be")
    assert run(system="nyu").state == "done"


def test_an_unknown_system_and_one_that_cannot_learn_are_refused(collection):
    with pytest.raises(InputError, match="choose one of default"):
        start_run(collection, system="nope")
    with pytest.raises(InputError, match="no pipeline that learns"):
        start_run(collection, system="iirg3", learns=True)
