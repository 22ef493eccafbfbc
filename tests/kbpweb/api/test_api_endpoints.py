import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from kbpweb.corpus.models import Role
from tests.factories import make_collection, make_fill, make_query

BIRTH = {"id": "gazette-1", "text": "🙂 Ada Quill was born in Leeds on 3 May 1961.", "date": "2020-01-31"}
ADA = {"name": "Ada Quill", "type": "PER", "aliases": ["A. Quill"]}


def all_pages(api, path, **parameters):
    pages = [api.get(path, **parameters)]
    while pages[-1]["next"]:
        pages.append(api.get(path, **parameters, cursor=pages[-1]["next"]))
    return [[item["id"] for item in page["items"]] for page in pages]


def test_the_whole_loop_runs_through_the_api(api, run_jobs):
    created = api.post("/api/v1/collections", {"name": "Chemists"})
    api.root = f"/api/v1/collections/{created['id']}"
    assert created["role"] == "admin"
    assert api.post("/documents", [BIRTH]) == {"added": 1, "updated": 0, "unchanged": 0}
    assert api.post("/queries", [ADA])["added"] == 1
    claim = {"query": "Ada Quill", "slot": "per:cities_of_residence", "value": "Leeds", "document_id": "gazette-1"}
    assert api.post("/responses", {"pipeline": "mine", "responses": [claim]})["stored"]["added"] == 1

    run = api.post("/runs", {})
    run_jobs()
    assert api.get(f"/runs/{run['id']}")["state"] == "done"

    [fill] = api.get("/fills", slot="per:city_of_birth")["items"]
    [imported] = api.get("/fills", pipeline="mine")["items"]
    evidence = api.get(f"/fills/{fill['id']}")["responses"][0]
    text = api.get(f"/documents/{evidence['document_id']}")["text"]
    assert (fill["query_name"], fill["value"], text[slice(*evidence["value_span"])]) == ("Ada Quill", "Leeds", "Leeds")

    api.post("/judgments", {"fill_id": fill["id"], "verdict": "correct"})
    api.post("/judgments", {"fill_id": imported["id"], "verdict": "wrong"})
    api.post("/models/retrain")
    run_jobs()
    [version] = api.get("/models")["items"]
    assert (version["retraining"]["correct"] > 0, version["retraining"]["wrong"] > 0) == (True, True)

    for chosen in version["id"], None:
        api.send("PUT", "/models/live", {"version_id": chosen})
        run_jobs()
        live = api.get("/models/live")
        assert (live["version_id"], live["change"]["state"]) == (chosen, "done")

    exported = api.send("GET", "/export", {"fills": "confirmed"}).getvalue().splitlines()
    assert [(row["slot"], row["value"]) for row in map(json.loads, exported)] == [("per:city_of_birth", "Leeds")]


def test_an_upload_is_read_by_a_worker_and_reported_on(api, run_jobs):
    files = [SimpleUploadedFile("note.txt", b"Ada Quill is a chemist."), SimpleUploadedFile("photo.png", b"\x89PNG")]
    upload = api.post("/imports", {"files": files})
    run_jobs()

    report = api.get(f"/imports/{upload['id']}")
    assert (report["state"], report["added"]) == ("done", 1)
    assert [problem.partition(":")[0] for problem in report["problems"]] == ["photo.png"]


def test_a_withdrawn_document_leaves_the_list_but_keeps_its_text(api):
    api.post("/documents", [BIRTH, {"id": "other", "text": "Nothing."}])
    [found] = api.get("/documents", external_id="gazette-1")["items"]

    assert api.send("DELETE", f"/documents/{found['id']}").status_code == 204
    assert [item["external_id"] for item in api.get("/documents")["items"]] == ["other"]
    assert api.get(f"/documents/{found['id']}") == found | {"is_current": False, "text": BIRTH["text"]}


def test_a_collection_can_be_renamed_a_query_given_aliases_and_a_run_cancelled(api):
    api.post("/documents", [BIRTH])
    api.post("/queries", [ADA])
    [query] = api.get("/queries")["items"]
    api.send("PUT", "", {"name": "Renamed"})
    api.send("PUT", f"/queries/{query['id']}/aliases", ["Dr Quill"])
    run = api.post("/runs", {"query_ids": [query["id"]]})

    assert query["aliases"] == ["A. Quill"]
    assert api.get("")["name"] == "Renamed"
    assert api.get(f"/queries/{query['id']}")["aliases"] == ["Dr Quill"]
    assert api.post(f"/runs/{run['id']}/cancel")["state"] == "cancelled"


def test_a_run_names_what_it_did_not_read(api, collection):
    collection.runs.create(failures=[["gazette-1", "It crashed."]], capped=[["Ada Quill", 20_000, 500]])
    [run] = api.get("/runs")["items"]

    assert run["failures"] == [{"document": "gazette-1", "cause": "It crashed."}]
    assert run["capped"] == [{"query_name": "Ada Quill", "documents": 20_000, "documents_read": 500}]


@pytest.mark.parametrize(
    ("path", "body", "status", "detail"),
    [
        ("/documents", [BIRTH, {"id": "b" * 301, "text": "Long."}], 400, "Item 2: the id is longer"),
        ("/documents", [BIRTH, {"id": " ", "text": "No id."}], 422, "documents.1.id"),
        ("/documents", [BIRTH, {"id": "b", "txt": "Misspelt."}], 422, "documents.1.txt: Extra inputs"),
        ("/documents", '[{"id": "b", "text": "\\ud800"}]', 400, "Cannot parse"),
        ("/documents", [], 400, "The list: "),
        ("/queries", [ADA, ADA | {"name": "Bo Reed", "ignore": ["per:shoe"]}], 400, 'Item 2: "per:shoe"'),
        ("/runs", {"query_ids": [999_999]}, 400, "no query 999999"),
        ("/api/v1/collections", {"name": "a\0b"}, 400, "name: Null characters"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(api, collection, path, body, status, detail):
    response = api.send("POST", path, body)

    assert response.status_code == status
    assert detail in response.json()["detail"]
    assert (collection.documents.count(), collection.queries.count(), collection.runs.count()) == (0, 0, 0)


@pytest.mark.parametrize("key", [None, "k"])
def test_a_body_over_the_limit_is_refused_with_the_limit(api, settings, key):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10

    assert api.send("POST", "/documents", [BIRTH], key).json()["detail"].startswith("The body is over 10 bytes.")


def test_pages_of_fills_follow_the_ranking_through_ties(api, collection):
    query = make_query(collection)
    a, b, c, d, e = (
        make_fill(query, value=v, confidence=p).pk for v, p in zip("abcde", [0.5, 0.9, 0.5, 0.5, 0.1], strict=True)
    )
    make_fill(make_query(make_collection()))

    assert all_pages(api, "/fills", limit=2) == [[b, d], [c, a], [e]]
    assert all_pages(api, "/fills", limit=2, min_confidence=0.5) == [[b, d], [c, a]]
    assert all_pages(api, "/fills", limit=3, order="id") == [[a, b, c], [d, e]]


def test_a_cursor_of_an_earlier_ranking_is_refused_rather_than_skipping_fills(api, collection):
    query = make_query(collection)
    make_fill(query, value="chemist"), make_fill(query, value="poet")
    cursor = api.get("/fills", limit=1)["next"]
    collection.ranking += 1
    collection.save()

    assert api.send("GET", "/fills", {"cursor": cursor}).status_code == 409


def test_undoing_adds_a_row_and_only_an_admin_undoes_for_others(api, caller_as, collection):
    fill = make_fill(make_query(collection))
    reviewer, colleague = caller_as(Role.REVIEWER), caller_as(Role.REVIEWER)
    judgment = reviewer.post("/judgments", {"fill_id": fill.pk, "verdict": "wrong"})
    assert [item["id"] for item in api.get("/fills", verdict="wrong")["items"]] == [fill.pk]
    assert api.get("/fills", verdict="open")["items"] == []

    assert colleague.send("POST", f"/judgments/{judgment['id']}/undo").status_code == 403
    undone = api.post(f"/judgments/{judgment['id']}/undo")

    first, second = api.get("/judgments", fill_id=fill.pk)["items"]
    assert (first, first["author"], first["queue"]) == (undone, reviewer.user.username, "api")
    assert (first["undone_by_id"], second["undoes_id"]) == (second["id"], first["id"])
    assert api.get(f"/fills/{fill.pk}")["verdict"] == ""
