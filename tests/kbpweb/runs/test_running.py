import pytest
from django.urls import reverse

from extraction.errors import InputError
from extraction.extractor import Extractor
from kbpweb.corpus.models import Parse, Role
from kbpweb.jobs.models import Job
from kbpweb.jobs.running import run_job
from kbpweb.queries.editing import set_aliases
from kbpweb.review.judging import judge
from kbpweb.runs import fills as fills_module
from kbpweb.runs import jobs, planning, retrieving, sources
from kbpweb.runs.models import Fill, Reading, Response, Run
from kbpweb.runs.starting import cancel_run, retry_run, start_run
from tests.factories import make_collection, make_document, make_member, make_query, make_user


def supported(collection):
    return set(collection.fills.filter(response_count__gt=0).values_list("query__external_id", "slot", "value"))


def birthplace(collection, city="Oslo"):
    return collection.fills.get(slot="per:city_of_birth", value=city)


def run_next_job():
    run_job(Job.objects.filter(finished_at=None).earliest("pk").pk)


def test_a_run_fills_slots_with_evidence_and_parses_only_documents_that_name_a_query(collection, run):
    done = run()

    assert (done.state, done.documents_retrieved, done.documents_read) == ("done", 2, 2)
    assert {("ada", "per:spouse", "Tom Reyes"), ("bo", "per:age", "44")} <= supported(collection)
    fill = birthplace(collection)
    best = fill.best_response
    assert (best.evidence, best.value_span.cut(best.document.text)) == ("Ada Quill was born in Oslo.", "Oslo")
    assert fill.status == "chosen" and 0 < fill.confidence == best.confidence < 1 and "mutual_info" in best.features
    assert sorted(Parse.objects.values_list("document__external_id", flat=True)) == ["birth", "mill"]


def test_running_again_reads_and_rewrites_nothing(collection, run):
    run()
    before = list(Response.objects.order_by("pk").values())

    again = run()

    assert (again.documents_to_read, again.new_fills.count()) == (0, 0)
    assert list(Response.objects.order_by("pk").values()) == before


def test_new_documents_and_queries_cost_only_their_own_reading_and_their_fills_are_new(collection, run):
    run()
    make_document(collection, "Bo Marsh was born in Bergen.")
    second = run()
    assert second.documents_read == 1
    assert "Bergen" in {fill.value for fill in second.new_fills.all()} and birthplace(collection).first_run != second

    kept = set(Response.objects.values_list("pk", flat=True))
    make_query(collection, "Halden Mills", "ORG", "mills")
    third = run()
    assert third.documents_read == 1 and {fill.query.external_id for fill in third.new_fills.all()} == {"mills"}
    assert kept < set(Response.objects.values_list("pk", flat=True))


def test_a_judgment_survives_its_evidence_going_and_coming_back(collection, run):
    run()
    fill = birthplace(collection)
    judge(fill, make_user(), "wrong")
    original = fill.best_response.document.text

    make_document(collection, "Ada Quill was born in Bergen.", "birth")
    run()
    fill.refresh_from_db()
    assert (fill.verdict, fill.best_response, birthplace(collection, "Bergen").response_count > 0) == (
        "wrong",
        None,
        True,
    )

    make_document(collection, original, "birth")
    run()
    fill.refresh_from_db()
    assert (fill.status, fill.best_response.document.text) == ("rejected", original)
    assert birthplace(collection, "Bergen").status == "unsupported"


def test_a_judgment_survives_a_change_of_normaliser(collection, run):
    run()
    fill = birthplace(collection)
    judge(fill, make_user(), "wrong")
    Fill.objects.filter(pk=fill.pk).update(key="OSLO", key_version=fills_module.KEY_VERSION - 1)
    twin = Fill.objects.create(collection=collection, query=fill.query, slot=fill.slot, key="oslo", value="oslo")

    make_document(collection, "Ada Quill was born in Oslo, her sister said.")
    run()

    assert {response.document_id for response in twin.responses.all()} == set()
    assert len({response.document_id for response in fill.responses.all()}) == 2


def test_an_alias_brings_in_more_documents(collection, run):
    make_document(collection, "Lena Frost died in Bergen.")
    run()
    set_aliases(collection.queries.get(external_id="ada"), ["Lena Frost"])

    run()

    assert ("ada", "per:city_of_death", "Bergen") in supported(collection)


def test_the_runs_page_names_the_queries_that_got_nothing(client, collection, run):
    client.force_login(make_member(collection))
    assert "Nothing was found" not in client.get(run().get_absolute_url()).text

    make_query(collection, "Ida Quil")
    done = run()
    make_query(collection, "Added Since")

    assert "Nothing was found for Ida Quil. " in client.get(done.get_absolute_url()).text


def test_a_name_in_too_many_documents_is_read_in_those_that_use_it_most(client, collection, run, monkeypatch):
    monkeypatch.setattr(retrieving, "MAX_DOCUMENTS_A_QUERY", 1)
    make_document(collection, "Ada Quill spoke. Ada Quill died in Bergen.")
    make_document(collection, "Ada Quill died in Paris.")

    done = run()

    assert {value for query, _, value in supported(collection) if query == "ada"} & {"Bergen", "Paris", "Oslo"} == {
        "Bergen"
    }
    client.force_login(make_member(collection))
    assert done.capped == [["Ada Quill", 3, 1]] and "too many documents" in client.get(done.get_absolute_url()).text


def test_the_cap_on_text_counts_only_passages_and_keeps_the_querys_own_document(collection, run, monkeypatch):
    monkeypatch.setattr(retrieving, "MAX_BYTES_A_QUERY", 110_000)
    make_document(collection, "Ada Quill spoke. Ada Quill died in Bergen.\n\n" + " " * 300_000, "long")
    make_document(collection, "Ada Quill died in Paris." + " " * 20_000, "newer")
    make_document(collection, "Ada Quill died in Rome." + " " * 20_000, "newest")
    collection.queries.filter(external_id="ada").update(source_id="birth")

    done = run()

    read = Reading.objects.filter(query__external_id="ada").values_list("document__external_id", flat=True)
    assert (done.capped, set(read)) == ([["Ada Quill", 4, 3]], {"birth", "long", "newest"})


def test_a_query_with_too_many_responses_keeps_those_of_its_newest_documents(collection, run, monkeypatch):
    monkeypatch.setattr(retrieving, "MAX_DOCUMENTS_A_QUERY", 2)
    monkeypatch.setattr(sources, "MAX_RESPONSE_BYTES", 1)
    make_document(collection, "Ada Quill died in Paris.", "newer")
    make_document(collection, "Ada Quill died in Rome.", "newest")

    done = run()

    cited = Response.objects.filter(fill__query__external_id="ada").values_list("document__external_id", flat=True)
    assert (done.capped, set(cited)) == ([["Ada Quill", 3, 1]], {"newest"})


def test_a_document_that_keeps_failing_fails_alone_and_is_named(client, collection, run, monkeypatch):
    def extract(self, document, *rest):
        if document.id == "mill":
            raise RuntimeError("no good")
        return real(self, document, *rest)

    real = Extractor.extract
    with monkeypatch.context() as patch:
        patch.setattr(planning, "_SHARES", 1)
        patch.setattr(Extractor, "extract", extract)
        done = run(allow_failure=True)

    assert (done.state, done.failures) == ("done", [["mill", "RuntimeError: no good"]])
    assert {query for query, _, _ in supported(collection)} == {"ada"}
    client.force_login(make_member(collection))
    assert "no good" in client.get(done.get_absolute_url()).text
    assert run().documents_read == 1 and ("bo", "per:age", "44") in supported(collection)


def test_a_run_that_fails_says_why_and_blocks_no_other(collection, run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "combine", lambda *arguments: 1 / 0)
        failed = run(allow_failure=True)

    assert (failed.state, failed.error) == ("failed", "ZeroDivisionError: division by zero")
    assert run().state == "done" and birthplace(collection).status == "chosen"


def test_a_cancelled_run_stops_and_its_retry_carries_on(collection, run_jobs):
    started = start_run(collection)
    run_next_job()
    run_next_job()

    assert cancel_run(started)
    run_jobs()
    started.refresh_from_db()
    assert (started.state, started.documents_read, collection.fills.count()) == ("cancelled", 1, 0)

    again = retry_run(started)
    run_jobs()
    again.refresh_from_db()
    assert again.documents_read == 1 and {query for query, _, _ in supported(collection)} == {"ada", "bo"}
    assert not cancel_run(again)


def test_jobs_delivered_twice_change_nothing(collection, run_jobs):
    started = start_run(collection)
    while job := Job.objects.filter(finished_at=None).order_by("pk").first():
        run_job(job.pk)
        Job.objects.filter(pk=job.pk).update(finished_at=None, attempts=0)
        run_job(job.pk)

    started.refresh_from_db()
    assert (started.state, started.documents_read) == ("done", 2)
    assert birthplace(collection).response_count == len(birthplace(collection).pipelines)


def test_a_run_is_refused_while_another_is_going_or_when_there_is_nothing_to_do(collection):
    start_run(collection)
    empty, unasked = make_collection(), make_collection()
    make_document(unasked)

    for refused, cause in (collection, "already going"), (empty, "no documents"), (unasked, "no queries"):
        with pytest.raises(InputError, match=cause):
            start_run(refused)


def test_the_pages_lead_from_starting_a_run_to_its_fills(client, collection, run_jobs):
    client.force_login(make_member(collection, Role.ADMIN))
    assert "Next, start a run" in client.get(collection.get_absolute_url()).text

    page = client.post(reverse("runs:list", args=[collection.pk]), {"system": "default"}, follow=True)
    assert "data-changing" in page.text and "Cancel" in page.text
    run_jobs()

    page = client.get(Run.objects.get().get_absolute_url())
    assert "data-changing" not in page.text and page.context["new_fills"] == collection.fills.count() > 0
    assert "Review the fills" in client.get(collection.get_absolute_url()).text


def test_the_admins_action_runs_only_the_selected_queries(admin_client, collection, run_jobs):
    selected = {"action": "run", "_selected_action": [collection.queries.get(external_id="bo").pk]}

    page = admin_client.post(reverse("admin:queries_query_changelist"), selected, follow=True)
    run_jobs()

    assert "has started" in page.text and {query for query, _, _ in supported(collection)} == {"bo"}


def test_a_name_on_the_last_page_of_five_megabytes_is_found(collection, run):
    paragraph = "It rained all week, and the river rose over the road. " * 10 + "\n\n"
    document = make_document(collection, paragraph * 9_230 + "Ada Quill died in Bergen.")

    run()

    response = collection.fills.get(slot="per:city_of_death").best_response
    assert response.value_start > 5_000_000 and response.value_span.cut(document.text) == "Bergen"
    assert response.evidence == "Ada Quill died in Bergen." and document.parses.count() == 1
