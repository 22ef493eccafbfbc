import json
from contextlib import nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from extraction.errors import InputError
from kbpweb.commands import evaluate
from kbpweb.corpus.models import Role
from kbpweb.learning.evaluating import evaluate_collection
from kbpweb.review.judging import judge, reject_evidence
from kbpweb.runs.fills import fill_for
from tests.factories import make_fill, make_member


@pytest.fixture
def url(collection):
    return reverse("learning:evaluation", args=[collection.pk])


@pytest.fixture
def judged(people, admin):
    for query in people[:6]:
        for fill in query.fills.all():
            judge(fill, admin, "correct" if fill.value == "chemist" else "wrong")


def key_for(query_ids):
    answers = ({"query": id, "slot": "per:title", "required": True, "accept": ["Chemist"]} for id in query_ids)
    return "\n".join(map(json.dumps, [{"slots": ["per:title"]}, *answers])).encode()


def test_unjudged_is_not_wrong_and_a_fill_added_by_hand_counts_for_recall(collection, people, judged, admin):
    make_fill(people[0], value="poet")
    for query in people[:2]:
        judge(fill_for(query, "per:title", "mayor"), admin, "correct")

    report = evaluate_collection(collection, ablation=False)

    assert (report["queries"], report["responses"]) == (6, 12)
    assert report["voting"]["baseline"] == {"precision": 0.5, "recall": 0.75, "f1": 0.6}


def test_rejected_evidence_is_a_wrong_response_of_a_correct_fill(collection, people, judged, admin):
    fill = people[0].fills.get(value="chemist")
    reject_evidence(fill, admin, (fill.best_response.document_id, *fill.best_response.evidence_span))

    assert evaluate_collection(collection, ablation=False)["share_correct"] == 5 / 12


def test_the_page_shows_progress_then_tables_and_plots(client, url, judged, run_jobs):
    assert "Waiting for a worker" in client.post(url, follow=True).text
    assert "being evaluated already" in client.post(url, follow=True).text
    run_jobs()

    page = client.get(url).text

    assert "6 queries and 12 labelled responses" in page
    assert "cover the judged fills only" in page
    assert page.count("<svg") == 2


def test_an_uploaded_key_covers_every_query(client, url, people, admin, run_jobs):
    client.post(url, {"key": SimpleUploadedFile("<b>.jsonl", key_for(query.external_id for query in people))})
    run_jobs()

    page = client.get(url).text

    assert "Against &lt;b&gt;.jsonl" in page
    assert "8 queries and 16 labelled responses" in page


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "needs correct and wrong responses"), ({"key": key_for(["other"])}, "none of its queries has an id")],
)
def test_an_impossible_evaluation_says_why(client, url, people, admin, run_jobs, files, cause):
    client.post(url, {field: SimpleUploadedFile("key.jsonl", data) for field, data in files.items()})
    run_jobs(allow_failure=True)

    assert cause in client.get(url).text


def test_a_malformed_key_is_refused_at_once(client, url, collection, admin):
    response = client.post(url, {"key": SimpleUploadedFile("notes.txt", b"not a key")})

    assert response.status_code == 400
    assert "notes.txt, line 1" in response.text
    assert not collection.evaluations.exists()


def test_a_viewer_cannot_start_one(client, url, collection):
    client.force_login(make_member(collection, Role.VIEWER))

    assert client.post(url).status_code == 403
    assert "Not evaluated yet" in client.get(url).text


def test_the_command_evaluates_a_collection_by_name(collection, judged, monkeypatch):
    monkeypatch.setattr(evaluate, "running", lambda worker: nullcontext())

    result = CliRunner().invoke(evaluate.command, ["--collection", collection.name, "--json", "--no-ablation"])
    missing = CliRunner().invoke(evaluate.command, ["--collection", "No such"])

    assert json.loads(result.stdout)["ranking"]["ranked"]["average_precision"] == 1
    assert isinstance(missing.exception, InputError)
    assert CliRunner().invoke(evaluate.command, ["--corpus", "documents"]).exit_code == 2


def test_the_command_reads_a_corpus_and_evaluates_it_against_a_key(run_jobs, tmp_path, monkeypatch):
    monkeypatch.setattr(evaluate, "running", lambda worker: nullcontext())
    monkeypatch.setattr(evaluate, "follow", lambda run: run_jobs())
    monkeypatch.chdir(tmp_path)
    names = ["Ada Quill", "Bo Marsh", "Ida Stone", "Tom Ferris", "Eva Lund", "Sam Okoro"]
    texts = [f"{name} is a {'baker' if number % 3 == 0 else 'chemist'}." for number, name in enumerate(names)]
    Path("corpus.jsonl").write_text("\n".join(json.dumps({"id": f"d{n}", "text": t}) for n, t in enumerate(texts)))
    Path("queries.csv").write_text("\n".join(["id,name,type", *(f"Q{n},{name},PER" for n, name in enumerate(names))]))
    Path("key.jsonl").write_bytes(key_for(f"Q{number}" for number in range(6)))
    arguments = "--corpus corpus.jsonl --queries queries.csv --key key.jsonl --system nyu --no-ablation"

    result = CliRunner().invoke(evaluate.command, arguments, catch_exceptions=False)

    assert ["Baseline", "0.667", "0.667", "0.667"] in map(str.split, result.stdout.splitlines())
