from extraction.voting import Ballot, Rule, Status, vote


def chosen(ballots, *args, **kwargs):
    outcomes = vote(ballots, *args, **kwargs)
    return [ballot.value for ballot, outcome in zip(ballots, outcomes, strict=True) if outcome.status == Status.CHOSEN]


AGES = [Ballot("per:age", "51", [0.2, 0.2, 0.2], [0.3] * 3), Ballot("per:age", "52", [0.7], [0.4])]


def test_plurality_counts_responses_and_weighted_voting_sums_confidences():
    assert chosen(AGES, Rule.PLURALITY) == ["51"]
    assert chosen(AGES, Rule.WEIGHTED) == ["52"]
    assert chosen(AGES, Rule.BEST_SCORE) == ["52"]


def test_a_fill_is_chosen_by_the_sum_and_shown_with_the_maximum():
    ballots = [Ballot("per:age", "51", [0.5, 0.4]), Ballot("per:age", "52", [0.7])]

    assert vote(ballots) == [(0.5, Status.CHOSEN), (0.7, Status.OUTVOTED)]


def test_responses_below_tau_do_not_vote():
    ballots = [Ballot("per:age", "51", [0.5, 0.2, 0.2]), Ballot("per:age", "52", [0.7])]

    assert chosen(ballots, tau=0.0) == ["51"]
    assert chosen(ballots, tau=0.3) == ["52"]


def test_a_list_slot_keeps_every_value_that_reaches_eta():
    ballots = [Ballot("per:title", title, [p]) for title, p in (("mayor", 0.9), ("chemist", 0.4), ("judge", 0.1))]

    assert chosen(ballots, eta=0.17) == ["mayor", "chemist"]
    assert chosen(ballots, Rule.PLURALITY, eta=0.17) == ["mayor", "chemist", "judge"]


def test_best_only_gives_one_answer_even_for_a_list():
    ballots = [Ballot("per:title", "mayor", [0.9], [0.2]), Ballot("per:title", "judge", [0.1], [0.8])]

    assert chosen(ballots, Rule.BEST_ONLY) == ["judge"]


def test_a_year_votes_for_the_full_date_within_it():
    dates = (("1954-XX-XX", 0.6), ("1954-07-28", 0.5), ("1955-01-01", 0.9))

    assert chosen([Ballot("per:date_of_birth", date, [p]) for date, p in dates]) == ["1954-07-28"]


def test_two_spellings_of_a_name_are_given_once():
    ballots = [Ballot("per:children", "Ilo Brandt", [0.8]), Ballot("per:children", "I. Brandt", [0.6])]

    assert [outcome.status for outcome in vote(ballots)] == [Status.CHOSEN, Status.DUPLICATE]


def test_a_confirmed_value_wins_and_settles_its_rivals():
    ballots = [Ballot("per:age", "51", [0.01], verdict=True), Ballot("per:age", "52", [0.99, 0.99])]

    assert [outcome.status for outcome in vote(ballots, eta=0.5)] == [Status.CHOSEN, Status.REJECTED]


def test_a_wrong_verdict_does_not_pass_to_a_similar_value():
    ballots = [Ballot("per:children", "Ilo Brandt", [0.9], verdict=False), Ballot("per:children", "I. Brandt", [0.6])]

    assert chosen(ballots) == ["I. Brandt"]
