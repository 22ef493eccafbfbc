import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from extraction.errors import InputError
from extraction.formats.claims import read_claims
from kbpweb.corpus.documents import Stored, restore_document, withdraw_document
from kbpweb.corpus.models import Role
from kbpweb.runs.external import import_responses, imported_pipelines
from kbpweb.runs.models import Reading, Response
from tests.factories import make_document, make_member, make_query

OSLO = {"query": "Ada Quill", "slot": "per:city_of_birth", "value": "Oslo", "document_id": "birth"}


def lines(*rows):
    return "\n".join(json.dumps(OSLO | row) for row in rows).encode()


def take(collection, *rows, pipeline="my-llm"):
    return import_responses(collection, pipeline, read_claims("run.jsonl", io.BytesIO(lines(*rows))), "run.jsonl")


def test_an_imported_response_is_placed_featurised_and_votes_with_our_own(collection, run):
    take(collection, {})
    run()

    response = Response.objects.get(pipeline="my-llm")
    assert response.value_span.cut(response.document.text) == "Oslo"
    assert {"pipeline_name=my-llm", "mutual_info"} <= response.features.keys() and 0 < response.confidence < 1
    assert set(response.fill.pipelines) > {"my-llm"}


def test_a_response_far_into_a_long_document_gets_the_features_of_its_sentence(collection, run):
    document = make_document(collection, "It rained.\n\n" + " " * 250_000 + "Ada Quill was born in Oslo.", "long")
    take(collection, {}, {"document_id": "long"})
    run(system="imported")

    near, far = Response.objects.order_by("document")
    assert far.value_span.cut(document.text) == "Oslo" and far.features.keys() == near.features.keys()


def test_a_value_that_is_not_in_its_document_is_flagged_even_where_no_query_is_named(collection, run):
    report = take(collection, {"value": "Lima", "document_id": "weather"})
    run()

    response = Response.objects.get(pipeline="my-llm")
    assert report.notes() == ["1 flagged because the value is not in the document."]
    assert response.value_start == response.value_end and "flag=value not in the document" in response.features


def test_importing_again_adds_only_what_is_new_and_our_own_readings_stand(collection, run):
    take(collection, {})
    run()
    own = list(Reading.objects.exclude(system=Reading.IMPORTED).order_by("pk").values())

    report = take(collection, {}, {"query": "bo", "slot": "per:age", "value": "44", "document_id": "mill"})

    assert report.stored == Stored(added=1, unchanged=1) and run().documents_read == 1
    assert Response.objects.filter(pipeline="my-llm").count() == 2
    assert list(Reading.objects.exclude(system=Reading.IMPORTED).order_by("pk").values()) == own


def test_imported_responses_outlive_a_new_version_of_their_document(collection, run):
    take(collection, {})
    make_document(collection, "Nothing of note.", "birth")

    run()

    assert Response.objects.get(pipeline="my-llm").evidence == "Ada Quill was born in Oslo."


def test_imported_responses_leave_the_corpus_with_their_document_and_come_back_with_it(collection, run):
    take(collection, {})
    run()
    document = collection.documents.get(external_id="birth")

    withdraw_document(document)
    run()
    assert not Response.objects.filter(document=document).exists()
    assert collection.fills.get(value="Oslo").status == "unsupported"

    restore_document(document)
    run()
    assert Response.objects.get(pipeline="my-llm").value == "Oslo"


def test_each_response_that_cannot_be_used_is_named_by_line(collection):
    make_query(collection, "Bo Marsh")
    unusable = [{"document_id": "nowhere"}, {"query": "Nobody"}, {"query": "Bo Marsh"}, {"slot": "org:founded_by"}]

    report = take(collection, {}, *unusable, {"slot": "per:date_of_birth", "value": "unknown"})

    assert report.stored.added == 1 and [error.line for error in report.skipped] == [2, 3, 4, 5, 6]
    assert "2 queries are called" in report.skipped[2].cause
    with pytest.raises(InputError, match="line 1: no document has the id"):
        take(collection, *unusable)


@pytest.mark.parametrize("name", ["manual", "token-patterns", "", "two words", "a" * 61])
def test_a_pipeline_cannot_take_a_name_of_ours_or_an_unusable_one(collection, name):
    with pytest.raises(InputError, match="The pipeline name"):
        take(collection, {}, pipeline=name)


def test_responses_are_previewed_imported_and_removed_in_the_browser(client, collection, run):
    client.force_login(make_member(collection, Role.ADMIN))
    url = reverse("runs:import_responses", args=[collection.pk])
    file = SimpleUploadedFile("run.jsonl", lines({}, {"query": "Nobody"}))

    preview = client.post(url, {"file": file, "pipeline": "my-llm"})
    assert "Left out: run.jsonl, line 2" in preview.text and imported_pipelines(collection) == []
    client.post(url, {"draft": preview.context["draft"].pk})
    run()
    assert imported_pipelines(collection) == [("my-llm", 1)] and Response.objects.filter(pipeline="my-llm").exists()

    client.post(reverse("runs:remove_pipeline", args=[collection.pk]), {"pipeline": "my-llm"})
    run()
    assert not Response.objects.filter(pipeline="my-llm").exists()


def test_reference_facts_are_previewed_and_then_mark_old_and_later_fills(client, collection, run):
    run()
    client.force_login(make_member(collection, Role.ADMIN))
    url = reverse("runs:import_facts", args=[collection.pk])
    table = b"name,slot,value\nAda Quill,per:city_of_birth,Oslo\nAda Quill,per:city_of_death,Paris\n"

    preview = client.post(url, {"file": SimpleUploadedFile("kb.csv", table)})
    assert not collection.fills.filter(redundant=True).exists()
    client.post(url, {"draft": preview.context["draft"].pk})
    assert collection.fills.get(redundant=True).value == "Oslo"

    make_document(collection, "Ada Quill died in Paris.")
    run()
    assert {fill.value for fill in collection.fills.filter(redundant=True)} == {"Oslo", "Paris"}


def test_imported_responses_follow_their_querys_new_id_and_its_ignored_slots(collection, run):
    take(collection, {}, {"slot": "per:spouse", "value": "Tom Reyes"})
    collection.queries.filter(external_id="ada").update(external_id="Q1", ignore=["per:spouse"])

    run()

    assert Response.objects.get(pipeline="my-llm").value == "Oslo"
