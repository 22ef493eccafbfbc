"""Backups of used installations, from make_dump.py, brought into today's version."""

import json
from pathlib import Path

import pytest
from django.urls import reverse

from extraction.confidence.model import FEATURE_VERSION
from extraction.systems import shipped_model
from extraction.values.keys import KEY_VERSION, value_key
from kbpweb import backups, installation
from kbpweb.accounts.models import User
from kbpweb.corpus.models import Collection
from kbpweb.learning.retraining import retrain
from kbpweb.local.folders import Home
from kbpweb.review.judging import judge, reject_evidence
from kbpweb.runs import fills, signatures
from kbpweb.runs.models import MANUAL, Response
from kbpweb.runs.scoring import live_model, rescore
from kbpweb.runs.starting import start_run
from tests.factories import make_collection, make_document, make_query, make_user
from tests.stored.contents import contents

DUMPS = sorted(Path(__file__).parent.glob("*.dump"))

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.stem)
def dump(request):
    return request.param


@pytest.fixture
def collection(dump, settings, tmp_path):
    settings.HOME = Home(tmp_path)
    backups.check(dump)
    backups.restore(dump)
    installation.migrate()
    return Collection.objects.get()


@pytest.fixture
def run(run_jobs, monkeypatch):
    def run(collection, library="a later library"):
        monkeypatch.setattr(signatures, "_library", lambda: library)
        started = start_run(collection)
        run_jobs()
        started.refresh_from_db()
        assert (started.state, started.failures, started.documents_read > 0) == ("done", [], True)

    return run


def birthplace(collection):
    return collection.fills.get(query__name="Ingrid Halvorsrud", slot="per:city_of_birth", value="Bergen")


def test_everything_is_found_and_stays_through_a_rescoring_and_a_run(dump, collection, client, run):
    stored = json.loads(dump.with_suffix(".json").read_text())
    assert all(stored.values())
    assert contents(collection) == stored
    client.force_login(User.objects.get(username="first"))
    assert "Bergen" in client.get(reverse("review:list", args=[collection.pk]), {"verdict": "any"}).text
    assert "Version 1" in client.get(reverse("learning:model", args=[collection.pk])).text

    Response.objects.exclude(pipeline=MANUAL).update(confidence=0)
    rescore(collection)
    assert not Response.objects.filter(confidence=0).exists()
    run(collection)

    assert contents(collection) == stored
    assert (birthplace(collection).redundant, birthplace(collection).response_count > 0) == (True, True)
    assert Response.objects.filter(pipeline=MANUAL).count() == 2


def test_a_model_for_older_features_gives_way_and_its_judgments_train_the_next(collection, run):
    version = collection.model_versions.get()
    version.weights["feature_version"] = FEATURE_VERSION - 1
    version.save()
    Response.objects.update(features={"a feature that has gone": 1.0})
    before = contents(collection)

    assert live_model(collection) == shipped_model(collection.system)
    run(collection)
    retraining = retrain(collection)

    assert contents(collection) | {"models": None} == before | {"models": None}
    assert retraining.verdicts.items() & version.retraining.verdicts.items()
    assert retraining.version.weights["feature_version"] == FEATURE_VERSION
    assert "a feature that has gone" not in retraining.version.weights["weights"]


def test_judged_fills_keep_their_evidence_when_the_normaliser_changes(collection, run, monkeypatch):
    def supported():
        return set(collection.fills.exclude(judgments=None).filter(response_count__gt=0).values_list("pk", flat=True))

    run(collection)
    before, were_supported, count = contents(collection), supported(), collection.fills.count()
    monkeypatch.setattr(fills, "KEY_VERSION", KEY_VERSION + 1)
    monkeypatch.setattr(fills, "value_key", lambda slot, value: value_key(slot, value)[::-1] + "!")
    run(collection, "a library with that normaliser")

    assert (contents(collection), supported(), collection.fills.count()) == (before, were_supported, count)
    assert birthplace(collection).key == "negreb!"


@pytest.mark.parametrize(
    ("on_earlier", "on_later"), [("", "wrong"), ("", "evidence"), ("unsure", "correct"), ("wrong", "correct")]
)
def test_of_two_fills_that_become_one_the_better_judged_gets_the_evidence(run, monkeypatch, on_earlier, on_later):
    collection, reviewer = make_collection(), make_user()
    make_query(collection, "Ada Quill")
    for city in "Oslo", "Oxford":
        make_document(collection, f"Ada Quill was born in {city}.")
    run(collection)
    earlier, later = collection.fills.filter(slot="per:city_of_birth").order_by("pk")
    for fill, verdict in (earlier, on_earlier), (later, on_later):
        if verdict == "evidence":
            reject_evidence(fill, reviewer, (fill.best_response.document_id, *fill.best_response.evidence_span))
        elif verdict:
            judge(fill, reviewer, verdict)
    judged = contents(collection)["judged fills"]

    monkeypatch.setattr(fills, "KEY_VERSION", KEY_VERSION + 1)
    monkeypatch.setattr(fills, "value_key", lambda slot, value: value[0])
    run(collection, "a library with that normaliser")

    assert contents(collection)["judged fills"] == judged
    assert (earlier.responses.count(), later.responses.values("document").distinct().count()) == (0, 2)
