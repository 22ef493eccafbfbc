from benchmarks.review.crowd import judge_together
from benchmarks.review.synthetic import make_collection
from kbpweb.learning.models import Schedule


def test_reviewers_at_once_lose_nothing_double_nothing_and_share_no_fill(live_server, transactional_db):
    collection = make_collection(1000)
    Schedule.objects.create(collection=collection, retrain_after=0)

    outcome = judge_together(live_server.url.removeprefix("http://"), collection, reviewers=8, judgments=80)

    assert outcome["judgments"] == 80
    assert [outcome[fault] for fault in ("lost", "doubled", "handed_to_two", "fills_out_of_step")] == [0, 0, 0, 0]
