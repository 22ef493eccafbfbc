import csv
import io
import re

import pytest
from django.urls import reverse

from kbpweb.corpus.models import Role
from kbpweb.learning.acceptance import accepted_fills
from kbpweb.learning.estimates import precision_by_yield, reliability
from kbpweb.review import audit
from kbpweb.review.judging import new_judgment, store
from kbpweb.review.models import Queue
from kbpweb.runs.models import Fill, Response
from tests.factories import make_document, make_member, make_query


@pytest.fixture
def ranking(collection):
    """400 confident fills, whose values start with "good", and 100 poor ones."""
    document = make_document(collection)
    queries = [make_query(collection, f"Person {number}") for number in range(100)]
    fills = Fill.objects.bulk_create(
        Fill(
            collection=collection, query=query, slot="per:title", key=value, value=value, confidence=p, status="chosen"
        )
        for query in queries
        for value, p in [*((f"good {name}", 0.99) for name in "abcd"), ("poor", 0.45)]
    )
    spans = {f"{part}_{end}": 0 for part in ("value", "entity", "evidence") for end in ("start", "end")}
    responses = Response.objects.bulk_create(
        Response(fill=f, document=document, value=f.value, pipeline="p", confidence=f.confidence, **spans)
        for f in fills
    )
    for fill, response in zip(fills, responses, strict=True):
        fill.best_response = response
    Fill.objects.bulk_update(fills, ["best_response"])
    collection.fills.filter(value="poor").update(status="unsure")


def give(fills, reviewer, queue=Queue.AUDIT, verdict=None):
    verdicts = {"good": "correct", "poor": "wrong"}
    judgments = [new_judgment(fill, reviewer, verdict or verdicts[fill.value[:4]], queue) for fill in fills]
    store(judgments[0].fill.collection, judgments)


def run_audit(collection, reviewer, count=150, **how):
    give(collection.fills.filter(draws__in=audit.draw(collection, count)), reviewer, **how)


def stopping_page(client, collection, **query):
    return client.get(reverse("learning:stopping", args=[collection.pk]), query)


def test_nothing_is_accepted_without_an_audit(client, collection, ranking, admin):
    give(collection.fills.filter(value__in=["good a", "good b"]), admin, Queue.RANKED)

    assert not accepted_fills(collection, 0.9).exists()
    assert "No audit yet" in stopping_page(client, collection).text


def test_the_page_forecasts_then_accepts_and_the_export_marks_which_is_which(client, collection, ranking, admin):
    page = client.post(reverse("learning:aim", args=[collection.pk]), {"precision": 90}, follow=True).text
    assert 40 < int(re.search(r"About (\d+) more audits", page)[1]) < 150

    run_audit(collection, admin)

    unseen = collection.fills.filter(verdict="", value__startswith="good")
    assert set(accepted_fills(collection, 0.9)) == set(unseen)
    page = stopping_page(client, collection).text
    assert f"{unseen.count()} fills can be accepted unseen" in page
    download = client.get(re.search(r'href="([^"]*fills=accepted[^"]*)"', page)[1].replace("&amp;", "&"))
    rows = list(csv.reader(io.StringIO(b"".join(download.streaming_content).decode())))[1:]
    assert len(rows) == 400
    assert sum("accepted" in row for row in rows) == unseen.count()
    assert "Nothing can be accepted unseen at 99.5%" in stopping_page(client, collection, precision=99.5).text


def test_a_new_ranking_neither_voids_nor_widens_the_promise(collection, ranking, admin):
    run_audit(collection, admin)
    accepted = set(accepted_fills(collection, 0.9))

    collection.fills.filter(value="poor").update(confidence=1, status="chosen")
    collection.fills.filter(value="good a").update(confidence=0.5)

    assert set(accepted_fills(collection, 0.9)) == accepted != set()


def test_fills_that_arrive_later_need_a_new_audit(client, collection, ranking, admin):
    run_audit(collection, admin)
    late = collection.fills.create(query=make_query(collection), slot="per:title", confidence=1, status="chosen")

    assert late not in accepted_fills(collection, 0.9)
    assert "1 fill arrived after this audit began" in stopping_page(client, collection).text

    client.post(reverse("learning:restart_audit", args=[collection.pk]))
    assert late.pk in audit.current_progress(collection).fill_ids
    assert not accepted_fills(collection, 0.9).exists()


def test_a_fill_that_is_no_longer_an_answer_is_not_accepted(collection, ranking, admin):
    run_audit(collection, admin)
    outvoted = accepted_fills(collection, 0.9).first()
    collection.fills.filter(pk=outvoted.pk).update(status="outvoted")

    assert outvoted not in accepted_fills(collection, 0.9)


@pytest.mark.parametrize("how", [{"queue": Queue.BULK}, {"verdict": "unsure"}, {"verdict": "inexact"}])
def test_only_a_fill_that_someone_read_and_confirmed_counts_for_the_others(collection, ranking, admin, how):
    run_audit(collection, admin, **how)

    assert not accepted_fills(collection, 0.9).exists()


def test_rejecting_fills_outside_the_audit_does_not_use_up_its_errors(collection, ranking, admin):
    run_audit(collection, admin)
    assert not accepted_fills(collection, 0.99).exists()

    give(collection.fills.filter(verdict="", value="good a"), admin, Queue.RANKED, "wrong")

    assert not accepted_fills(collection, 0.99).exists()


def test_the_plots_come_from_the_audit_alone(collection, ranking, admin):
    audit.start_audit(collection)
    give(collection.fills.filter(value__in=["good a", "good b", "good c"]), admin, Queue.RANKED)
    assert reliability(audit.current_progress(collection)) == []

    run_audit(collection, admin, 100)

    progress = audit.current_progress(collection)
    assert [(e.lowest, e.fills, e.precision) for e in reliability(progress)] == [(0.45, 100, 0), (0.99, 400, 1)]
    (top,) = precision_by_yield(progress)
    assert top.interval == pytest.approx((0.025 ** (1 / top.audited), 1))


def test_an_exhausted_audit_draws_nothing_more(collection, ranking, admin):
    assert len(audit.draw(collection, 600)) == 500
    assert audit.draw(collection, 10) == []
    assert collection.audits.count() == 1


@pytest.mark.parametrize("precision", ["nan", "100", "0.9", "ninety"])
def test_a_senseless_precision_is_refused(client, collection, ranking, admin, precision):
    client.post(reverse("learning:aim", args=[collection.pk]), {"precision": precision})

    assert not collection.audits.exists()
    assert stopping_page(client, collection, precision=precision).status_code == 400


def test_only_an_admin_replaces_an_audit(client, collection):
    client.force_login(make_member(collection, Role.REVIEWER))

    assert client.post(reverse("learning:restart_audit", args=[collection.pk])).status_code == 403
    assert "Nothing to audit" in stopping_page(client, collection).text


def audits_forecast(client, collection):
    return int(re.search(r"About (\d+) more audit", stopping_page(client, collection).text)[1])


@pytest.mark.parametrize("first_aim", [0.9, 0.999])
def test_the_forecast_counts_what_the_queue_has_drawn_ahead(client, collection, ranking, admin, first_aim):
    audit.start_audit(collection, first_aim)  # With 99.9% out of reach, the draws come from all the fills.
    draws = audit.draw(collection, 200)
    collection.audits.update(precision=0.9)
    queued = [draw.fill for draw in draws]
    give(queued[:40], admin)

    last = 40 + audits_forecast(client, collection) - 1

    give(queued[40:last], admin)
    assert not accepted_fills(collection, 0.9).exists()
    give([queued[last]], admin)
    assert accepted_fills(collection, 0.9).exists()


def test_draws_that_cannot_help_are_added_to_the_forecast(client, collection, ranking, admin):
    started = audit.start_audit(collection)
    before = audits_forecast(client, collection)

    for fill in collection.fills.filter(value="poor")[:50]:
        started.draws.create(collection=collection, fill=fill, probability=0.002, confidence=0.45)

    assert audits_forecast(client, collection) == before + 50
