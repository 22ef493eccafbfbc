import datetime
import uuid

import pytest
from django.db.models import ProtectedError

from extraction.records import Span
from kbpweb.review.additions import add_fill, correct
from kbpweb.review.bulk import judge_in_bulk
from kbpweb.review.judging import Refused, judge, judged, reject_evidence, undo, undo_batch
from kbpweb.review.labels import labels
from kbpweb.review.models import Judgment
from kbpweb.review.queues import open_fills
from kbpweb.runs.models import Fill
from kbpweb.runs.starting import start_run
from tests.factories import make_document, make_fill, make_response


def verdict_of(fill):
    fill.refresh_from_db()
    return fill.verdict


def place_of(response):
    return (response.document_id, *response.evidence_span)


def test_undo_is_a_new_row_and_brings_back_the_verdict_before(query, rita):
    fill = make_fill(query)
    first = judge(fill, rita, "correct")
    second = judge(fill, rita, "wrong")

    undo(second, rita)
    undo(second, rita)
    assert verdict_of(fill) == "correct"

    undo(first, rita)
    assert verdict_of(fill) == ""
    assert Judgment.objects.count() == 4


def test_a_judgment_cannot_be_changed_or_deleted_even_through_its_fill(query, rita):
    judgment = judge(make_fill(query), rita, "correct")

    for change in (judgment.save, judgment.delete, Judgment.objects.all().delete, Judgment.objects.update):
        with pytest.raises(TypeError):
            change()
    for owner in (judgment.fill, query, query.collection, rita):
        with pytest.raises(ProtectedError):
            owner.delete()


def test_a_verdict_sent_again_after_its_undo_stays_undone(query, rita):
    fill, token = make_fill(query), uuid.uuid4()
    undo(judge(fill, rita, "correct", token=token), rita)

    judge(fill, rita, "correct", token=token)

    assert verdict_of(fill) == ""


@pytest.mark.parametrize("verdict", ["banana", "", "disputed"])
def test_an_unknown_verdict_is_refused(query, rita, verdict):
    with pytest.raises(Refused):
        judge(make_fill(query), rita, verdict)


@pytest.mark.parametrize(
    ("first", "second", "blind", "outcome"),
    [
        ("correct", "wrong", True, "disputed"),
        ("correct", "inexact", True, "disputed"),
        ("correct", "correct", True, "correct"),
        ("correct", "unsure", True, "correct"),
        ("unsure", "wrong", True, "wrong"),
        ("wrong", "inexact", True, "inexact"),
        ("correct", "wrong", False, "wrong"),
        ("correct", "unsure", False, "unsure"),
    ],
)
def test_two_reviewers_verdicts_combine(query, rita, sam, first, second, blind, outcome):
    fill = make_fill(query)
    judge(fill, rita, first)
    judge(fill, sam, second, blind=blind)

    assert verdict_of(fill) == outcome


def test_nobody_disputes_with_themselves(query, rita):
    fill = make_fill(query)
    judge(fill, rita, "correct")
    judge(fill, rita, "wrong", blind=True)

    assert verdict_of(fill) == "wrong"


def test_listeners_hear_of_a_verdict_only_once_it_is_committed(query, rita, django_capture_on_commit_callbacks):
    heard = []

    def listen(collection, **_):
        heard.append(collection)

    judged.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        judge(make_fill(query), rita, "correct")
        assert heard == []
    assert heard == [query.collection]


def test_confirming_a_single_value_settles_its_rivals_until_it_is_undone(query, rita):
    bergen, oslo = make_fill(query, "per:city_of_birth", "Bergen"), make_fill(query, "per:city_of_birth", "Oslo")

    judgment = judge(bergen, rita, "correct")
    assert not open_fills(query.collection).exists()
    assert [label.fill_id for label in labels(query.collection)] == [bergen.pk]

    undo(judgment, rita)
    assert set(open_fills(query.collection)) == {bergen, oslo}


def test_responses_inherit_a_verdict_unless_their_evidence_is_rejected(query, rita):
    fill = make_fill(query, confidence=0.9, features={"rejected": 1})
    rejected, other = fill.best_response, make_response(fill, confidence=0.5, features={"other": 1})
    judge(make_fill(query, value="poet"), rita, "unsure")
    make_fill(query, value="cook")

    judge(fill, rita, "correct")
    reject_evidence(fill, rita, place_of(rejected))

    found = [(*label.features, label.correct, label.inherited) for label in labels(query.collection)]
    assert found == [("rejected", False, False), ("other", True, True)]
    assert Fill.objects.get(pk=fill.pk).best_response == other


def test_one_verdict_covers_all_evidence_and_survives_a_new_version_and_run(query, rita, run_jobs):
    make_document(query.collection, "Ada Quill was born in Bergen.", "first")
    start_run(query.collection)
    run_jobs()
    fill = Fill.objects.get(slot="per:city_of_birth")
    judge(fill, rita, "wrong")

    make_document(query.collection, "It is known. Ada Quill was born in Bergen.", "first")
    make_document(query.collection, "Ada Quill was born in Bergen, they say.", "second")
    start_run(query.collection)
    run_jobs()

    assert Fill.objects.get(slot="per:city_of_birth").verdict == "wrong"
    assert {response.document.external_id for response in fill.responses.all()} == {"first", "second"}
    assert [label.correct for label in labels(query.collection)] == [False] * fill.responses.count()


def test_an_inexact_value_is_negative_and_its_correction_is_no_training_row(query, rita):
    fill = make_fill(query, evidence="Ada Quill is a senior chemist.")

    judgment = correct(fill, rita, " senior chemist ")

    assert dict(query.fills.values_list("value", "verdict")) == {"chemist": "inexact", "senior chemist": "correct"}
    assert [(label.fill_id, label.correct) for label in labels(query.collection)] == [(fill.pk, False)]

    undo(judgment, rita)
    assert list(open_fills(query.collection)) == [fill]


def test_a_correction_to_the_same_value_stores_nothing(query, rita):
    with pytest.raises(Refused, match="same value"):
        correct(make_fill(query), rita, "Chemist")
    assert not Judgment.objects.exists()


def test_an_added_date_is_resolved_against_its_document(query, rita):
    document = make_document(query.collection, "Sad news. Ada Quill died on Monday.", date=datetime.date(2023, 3, 15))

    fill = add_fill(query, "per:date_of_death", "Monday", document, rita, Span(28, 34)).fill

    fill.refresh_from_db()
    assert (fill.value, fill.verdict, fill.status) == ("2023-03-13", "correct", "chosen")
    assert fill.best_response.evidence == "Ada Quill died on Monday."
    assert fill.best_response.entity_span == (10, 19)


def test_an_addition_that_is_sent_twice_is_one_judgment_so_one_undo_takes_it_back(query, rita):
    document = make_document(query.collection, "Ada Quill is a chemist.")

    first, second = (add_fill(query, "per:title", "chemist", document, rita) for _ in range(2))

    assert first == second == Judgment.objects.get()
    undo(second, rita)
    assert verdict_of(first.fill) == ""
    assert verdict_of(add_fill(query, "per:title", "chemist", document, rita).fill) == "correct"


def test_a_second_reviewer_who_adds_the_same_fill_gives_a_judgment_of_their_own(query, rita, sam):
    document = make_document(query.collection, "Ada Quill is a chemist.")

    added = [add_fill(query, "per:title", "chemist", document, reviewer) for reviewer in (rita, sam)]

    assert [judgment.reviewer for judgment in added] == [rita, sam]


def test_a_typed_value_is_found_in_the_document_or_refused(query, rita):
    document = make_document(query.collection, "Ada Quill is a chemist.")

    assert add_fill(query, "per:title", "chemist", document, rita).fill.responses.get().value_span == (15, 22)
    with pytest.raises(Refused, match="not in this document"):
        add_fill(query, "per:title", "poet", document, rita)
    with pytest.raises(Refused, match="not in this document"):
        add_fill(query, "per:title", "poet", document, rita, Span(900, 950))
    assert query.fills.count() == 1


def test_a_bulk_verdict_spares_what_changed_since_the_preview_and_undo_restores_the_rest(query, rita, sam):
    fresh, earlier, changed = (make_fill(query, value=title) for title in ("chemist", "poet", "cook"))
    unseen = make_fill(query, value="judge")
    judge(earlier, sam, "unsure")
    previewed, token = {fresh.pk: "", earlier.pk: "unsure", changed.pk: ""}, uuid.uuid4()
    judge(changed, sam, "wrong")

    batch = judge_in_bulk(query.collection, previewed, rita, "correct", token)
    assert judge_in_bulk(query.collection, previewed, rita, "correct", token) == batch
    assert list(map(verdict_of, (fresh, earlier, changed, unseen))) == ["correct", "correct", "wrong", ""]

    assert undo_batch(batch, rita) == 2
    assert list(map(verdict_of, (fresh, earlier, changed, unseen))) == ["", "unsure", "wrong", ""]
