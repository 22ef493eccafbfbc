import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from kbpweb.api.api import api as ninja_api
from kbpweb.api.models import Token
from kbpweb.corpus.models import Role
from tests.factories import make_member, make_user

ROOT = "/api/v1/collections/{collection_id}"
# Each write, the least role that may make it, and a body that is well formed.
WRITES = {
    ("PUT", ""): (Role.ADMIN, {"name": "New"}),
    ("POST", "/members"): (Role.ADMIN, {"user": "nobody", "role": "viewer"}),
    ("DELETE", "/members/{member_id}"): (Role.ADMIN, None),
    ("POST", "/documents"): (Role.ADMIN, []),
    ("DELETE", "/documents/{document_id}"): (Role.ADMIN, None),
    ("POST", "/imports"): (Role.ADMIN, {"files": SimpleUploadedFile("a.txt", b"")}),
    ("POST", "/queries"): (Role.ADMIN, []),
    ("PUT", "/queries/{query_id}/aliases"): (Role.REVIEWER, ["Ada"]),
    ("POST", "/facts"): (Role.ADMIN, []),
    ("POST", "/runs"): (Role.ADMIN, {}),
    ("POST", "/runs/{run_id}/cancel"): (Role.ADMIN, None),
    ("POST", "/responses"): (Role.ADMIN, {"pipeline": "mine", "responses": []}),
    ("POST", "/fills"): (Role.REVIEWER, {"query_id": 1, "slot": "per:title", "value": "cook", "document_id": 1}),
    ("PUT", "/fills/{fill_id}/evidence"): (
        Role.REVIEWER,
        {"document_id": 1, "evidence_span": [0, 1], "rejected": True},
    ),
    ("POST", "/judgments"): (Role.REVIEWER, {"fill_id": 1, "verdict": "wrong"}),
    ("POST", "/judgments/{judgment_id}/undo"): (Role.REVIEWER, None),
    ("POST", "/models/retrain"): (Role.REVIEWER, None),
    ("PUT", "/models/live"): (Role.ADMIN, {"version_id": None}),
}


def test_each_write_needs_its_role(caller_as):
    paths = ninja_api.get_openapi_schema()["paths"]
    offered = {(method.upper(), path) for path in paths for method in paths[path] if method != "get"}
    assert offered == {("POST", "/api/v1/collections")} | {(method, ROOT + path) for method, path in WRITES}

    outsider, members = caller_as(None), {role: caller_as(role) for role in Role}
    for (method, path), (least, body) in WRITES.items():
        request = method, re.sub(r"\{\w+\}", "0", path), body
        assert outsider.send(*request).status_code == 404, request
        refused = [role for role, member in members.items() if member.send(*request).status_code == 403]
        assert refused == [role for role in Role if not role.covers(least)], request


def test_a_token_is_shown_once_and_works_until_it_is_revoked(client, collection):
    client.force_login(make_member(collection))
    [secret] = re.findall(r"kbp_[\w-]{43}", client.post("/api/", {"name": "Notebook"}).text)
    program = Client(headers={"Authorization": f"Bearer {secret}"})

    assert [item["id"] for item in program.get("/api/v1/collections").json()["items"]] == [collection.pk]
    assert "Notebook" in (page := client.get("/api/").text)
    assert secret not in page + str(Token.objects.values().get())

    client.post(f"/api/tokens/{Token.objects.get().pk}/revoke/")
    assert program.get("/api/v1/collections").status_code == 401


def test_nobody_sees_or_revokes_the_token_of_another(client, api):
    client.force_login(make_user())

    assert "Revoke" not in client.get("/api/").text
    assert client.post(f"/api/tokens/{Token.objects.get().pk}/revoke/").status_code == 404


@pytest.mark.parametrize("key", [None, "k"])
def test_the_token_of_a_deactivated_user_stops_working(api, key):
    api.post("/api/v1/collections", {"name": "Mine"}, key)
    api.user.is_active = False
    api.user.save()

    assert api.send("POST", "/api/v1/collections", {"name": "Mine"}, key).status_code == 401


def test_a_session_is_no_token_so_another_site_cannot_write_with_it(client, collection):
    client.force_login(make_member(collection, Role.ADMIN))

    assert client.post(f"/api/v1/collections/{collection.pk}/models/retrain").status_code == 401


def test_the_reference_shows_every_path_and_each_object_that_it_links_to(client, api):
    client.force_login(api.user)
    page = client.get("/api/v1/docs").text
    links = set(re.findall(r'href="#([^"]+)"', page))

    assert set(re.findall(r"<code>(/api/v1/[^<]+)", page)) == api.get("/api/v1/openapi.json")["paths"].keys()
    assert {"DocumentIn", "FillOut"} <= links <= set(re.findall(r' id="([^"]+)"', page))


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "detail"),
    [
        ("GET", "/api/v1/collections/0", None, 404, "There is no such collection."),
        ("POST", "/judgments", {"fill_id": 9, "verdict": "wrong"}, 404, "There is no such fill in this collection."),
        ("GET", "/documents/0", None, 404, "There is no such document in this collection."),
        ("GET", "/fills/", None, 404, "No endpoint has this path. They are listed at /api/v1/docs."),
        ("POST", "/judgements", {}, 404, "No endpoint has this path. They are listed at /api/v1/docs."),
        ("DELETE", "", None, 405, "This path takes GET, PUT, not DELETE."),
    ],
)
def test_a_wrong_id_path_or_method_is_explained_in_json(api, method, path, body, status, detail):
    response = api.send(method, path, body)

    assert (response.status_code, response.json()) == (status, {"detail": detail})
