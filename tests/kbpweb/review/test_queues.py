import datetime
import uuid

import pytest
from django.utils import timezone

from kbpweb.corpus.access import collection_for
from kbpweb.review.filters import FillFilter
from kbpweb.review.judging import judge
from kbpweb.review.models import Doubt, Lease, Policy
from kbpweb.review.pages import read_page
from kbpweb.runs.models import Fill, Run
from kbpweb.runs.scoring import note_new_ranking
from tests.factories import make_fill, make_member, make_query

CONFIDENCES = [0.95, 0.8, 0.56, 0.56, 0.56, 0.48, 0.3, 0.1]


@pytest.fixture
def fills(query):
    """In the order of the ranked list."""
    made = [make_fill(query, value=f"title {n}", confidence=c) for n, c in enumerate(reversed(CONFIDENCES))]
    return made[::-1]


def page_of(user, queue="ranked", after=None, size=3, **chosen):
    filters = FillFilter(chosen)
    assert filters.is_valid()
    collection = collection_for(user, user.memberships.get().collection_id)
    return read_page(collection, user, queue, filters, uuid.uuid4(), after.text if after else "", size)


def everything(user, queue="ranked", after=None, **chosen):
    page = page_of(user, queue, after, **chosen)
    found = [Fill.objects.get(pk=pk) for pk in page.fill_ids]
    return found + (everything(user, queue, page.next, **chosen) if page.next else [])


def test_paging_skips_nothing_among_ties_while_verdicts_land(fills, rita):
    first = page_of(rita)
    for fill in fills[:3]:
        judge(fill, rita, "correct")

    assert first.fill_ids == [fill.pk for fill in fills[:3]]
    assert everything(rita, after=first.next) == fills[3:]


def test_paging_goes_back_for_a_fill_that_rescoring_lifted(fills, rita, django_capture_on_commit_callbacks):
    first = page_of(rita)
    Fill.objects.filter(pk=fills[-1].pk).update(confidence=0.99)
    with django_capture_on_commit_callbacks(execute=True):
        note_new_ranking(fills[0].collection_id)

    assert page_of(rita, after=first.next).restarted
    assert everything(rita, after=first.next) == [fills[-1], *fills[:-1]]


def test_most_uncertain_is_nearest_a_half_and_not_lowest(fills, rita):
    assert [fill.confidence for fill in everything(rita, "uncertain")] == [0.48, 0.56, 0.56, 0.56, 0.3, 0.8, 0.1, 0.95]


@pytest.mark.parametrize("mine", ["ranked", "uncertain", "audit"])
@pytest.mark.parametrize("theirs", ["ranked", "uncertain", "audit"])
def test_no_fill_goes_to_two_reviewers_in_any_ordering(fills, rita, sam, mine, theirs):
    held = page_of(rita, mine).fill_ids

    others = [fill.pk for fill in everything(sam, theirs)]

    assert len(held) == 3
    assert sorted(held + others) == sorted(fill.pk for fill in fills)


def test_an_expired_lease_passes_on(fills, rita, sam):
    held = page_of(rita).fill_ids
    Lease.objects.update(expires_at=timezone.now() - datetime.timedelta(minutes=1))

    assert page_of(sam).fill_ids == held
    assert not set(page_of(rita).fill_ids) & set(held)


def test_a_viewer_sees_everything_and_holds_nothing(collection, fills, rita):
    viewer = make_member(collection, "viewer")
    page_of(rita)

    assert everything(viewer) == fills
    assert not Lease.objects.filter(reviewer=viewer).exists()


def test_a_second_opinion_goes_once_to_someone_else(collection, fills, rita, sam):
    Policy.objects.create(collection=collection, second_opinion_percent=100)
    page_of(rita)
    for fill in fills[:2]:
        judge(fill, rita, "correct")
    judge(fills[0], sam, "correct", "second", blind=True)

    assert everything(rita, "second") == []
    assert everything(sam, "second") == [fills[1]]
    assert everything(make_member(collection), "second") == []


def test_the_chosen_share_gets_a_second_opinion(collection, query, rita, sam):
    Policy.objects.create(collection=collection, second_opinion_percent=25)
    for number in range(40):
        judge(make_fill(query, value=f"title {number}"), rita, "wrong")

    assert len(page_of(sam, "second", size=50).fill_ids) == pytest.approx(10, abs=2)


def test_doubted_verdicts_come_strongest_first_until_they_are_answered(collection, fills, rita):
    for fill, weight in zip(fills, (0.6, 0.9, 0.8, 0.7), strict=False):
        judge(fill, rita, "correct")
        Doubt.objects.create(collection=collection, fill=fill, verdict="correct", score=1 - weight, weight=weight)

    judge(fills[2], rita, "wrong")
    judge(fills[3], rita, "correct", "doubted")

    assert everything(rita, "doubted") == [fills[1], fills[0]]


def test_each_filter_narrows_the_list(collection, query, rita, sam):
    latest = [Run.objects.create(collection=collection, state="done") for _ in range(2)][-1]
    chemist = make_fill(query, value="chemist", confidence=0.9, redundant=True)
    city = make_fill(query, "per:city_of_birth", "Bergen", 0.6, first_run=latest)
    other = make_fill(make_query(collection, "100% Bo"), value="cook", confidence=0.3, pipelines=["rare"])
    judged = make_fill(query, value="poet", confidence=0.1)
    judge(judged, sam, "wrong")

    assert everything(rita) == [chemist, city, other]
    assert everything(rita, entity="%") == everything(rita, query=other.query_id) == [other]
    assert everything(rita, pipeline="rare") == everything(rita, value="OOK") == [other]
    assert everything(rita, slot=city.slot) == everything(rita, least=50, most=70) == [city]
    assert everything(rita, new="on") == [city]
    assert everything(rita, most=0) == []
    assert everything(rita, unknown="on") == [city, other]
    assert everything(rita, verdict="wrong") == everything(rita, reviewer="sam") == [judged]
    assert everything(rita, fill=judged.pk) == [judged]
    assert everything(rita, verdict="any") == [chemist, city, other, judged]
