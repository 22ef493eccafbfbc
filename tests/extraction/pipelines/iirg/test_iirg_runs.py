import pytest

from extraction.pipelines.iirg import PIPELINES
from extraction.pipelines.iirg.hybrid import Hybrid
from extraction.training.iirg import LEARNERS, table_4
from extraction.voting import Ballot, Rule, Status, vote

BIRTH, DEATH = "per:date_of_birth", "per:date_of_death"
PAPER = [
    ("Sean Preston was born in September 2005.", "Sean Preston", {BIRTH: "2005-09-XX"}),
    ("Hugo Chavez was born on July 28,1954.", "Hugo Chavez", {BIRTH: "1954-07-28"}),
]


@pytest.fixture
def claims(read):
    return lambda pipeline, text: sorted((p.slot, p.value.text) for p in pipeline.propose(read(text, "Mary Jones")))


def test_the_two_births_of_the_paper_give_its_pattern(teach):
    assert LEARNERS["iirg3"](teach(PAPER)) == {
        "expected_types": {BIRTH: "DATE"},
        "patterns": {BIRTH: ["<target-entity> VB:bear <slot-value>"]},
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mary Jones was born around 1931.", [(BIRTH, "1931")]),
        ("Mary Jones was born in Paris.", []),
        ("Mary Jones died in 1931.", []),
        ("Mary Jones is a painter. She was born in 1931.", []),
        ("Mary Jones is a painter. Jones was born in 1931.", []),
    ],
)
def test_iirg3_needs_the_pattern_the_expected_type_and_the_name(teach, train, claims, text, expected):
    assert claims(train("iirg3", teach(PAPER)), text) == expected


def test_plurality_voting_gives_iirg3_its_levenshtein_merging_and_frequency_ranking():
    ballots = [
        Ballot("per:spouse", "Anna Petersen", [0.5] * 2),
        Ballot("per:spouse", "Anna Peterson", [0.5]),
        Ballot(BIRTH, "1954-07-28", [0.9]),
        Ballot(BIRTH, "1954-07-29", [0.1] * 2),
    ]
    statuses = [outcome.status for outcome in vote(ballots, Rule.PLURALITY)]
    assert statuses == [Status.CHOSEN, Status.DUPLICATE, Status.OUTVOTED, Status.CHOSEN]


@pytest.mark.parametrize(("name", "before"), [("iirg1", ["before_1"]), ("iirg2", ["before_2", "before_1"])])
def test_iirg1_and_iirg2_differ_in_their_left_window(lives, name, before):
    classifier = LEARNERS[name](lives)["classifier"]
    assert list(classifier["categorical"]) == [f"value:lemma:{place}" for place in (*before, "after_1", "after_2")]
    assert list(classifier["normal"]) == ["length", "position"]


def test_iirg2_reads_sentences_without_the_target_and_keeps_the_best_value_of_a_slot(lives, train, claims):
    text = "Mary Jones is here. A wall fell in 1989. A stranger was born in 1931. The dog died in 1999."
    assert claims(train("iirg2", lives), text) == [(BIRTH, "1931"), (DEATH, "1999")]


def test_the_hybrid_reads_only_sentences_that_name_the_target(lives, train, claims):
    text = "Mary Jones travelled in 1960. Mary Jones was born in 1931. A stranger died in 1999. She died in 2001."
    assert claims(train("iirg-hybrid", lives), text) == [(BIRTH, "1931")]


@pytest.mark.parametrize(("log_odds", "scores"), [(-0.01, []), (0.01, [0.5025]), (2.0, [0.8808])])
def test_the_hybrid_answers_nil_below_a_probability_of_one_half(read, log_odds, scores):
    table = {"values": ["in"], "log_probabilities": [[-3.0, -3.0 + log_odds], [0.0, 0.0]]}
    classifier = {
        "classes": [False, True],
        "log_priors": [-0.7, -0.7],
        "categorical": {"value:lemma:before_1": table},
        "normal": {},
    }
    model = {"window": ["lemma", 1, 0], "classifier": classifier}
    hybrid = Hybrid({"expected_types": {BIRTH: "DATE"}, "slots": {BIRTH: model}})
    proposals = hybrid.propose(read("Mary Jones was born in 1931.", "Mary Jones"))
    assert [round(proposal.score, 4) for proposal in proposals] == scores


def test_table_4_shows_the_narrowest_window_that_reaches_the_verb(lives):
    lines = table_4(LEARNERS["iirg-hybrid"](lives)).splitlines()
    assert "| per:date_of_death | lemma | 2 | 0 | 1.00 | 1.00 | 1.00 |" in lines
    assert "| per:spouse | no predictions |  |  |  |  |  |" in lines


def test_the_hybrid_learns_a_cause_of_death_that_no_word_list_holds(teach, train, claims):
    text = "John Smith died of {} in May. John Smith mourned the death of old friends."
    lessons = teach((text.format(c), "John Smith", {"per:cause_of_death": c}) for c in ("cancer", "gout", "flu") * 4)
    found = claims(train("iirg-hybrid", lessons), "Mary Jones died of scrofula in June.")
    assert found == [("per:cause_of_death", "scrofula")]


def test_narrowing_drops_what_no_pattern_matches_and_follows_a_pronoun(lives, train, claims):
    text = "Mary Jones was born in 1931. Mary Jones said a stranger died in 1999. She died in 2001."
    assert claims(train("iirg-hybrid", lives), text) == [(BIRTH, "1931"), (DEATH, "1999")]
    assert claims(train("iirg-hybrid-narrowed", lives), text) == [(BIRTH, "1931"), (DEATH, "2001")]


def test_the_narrowed_hybrid_has_a_window_around_the_target(lives):
    classifier = LEARNERS["iirg-hybrid-narrowed"](lives)["slots"][DEATH]["classifier"]
    assert classifier["categorical"]["target:lemma:after_1"]["values"] == ["die"]


@pytest.mark.parametrize("name", PIPELINES)
def test_no_lessons_and_no_candidates_give_no_proposals(lives, train, claims, name):
    assert claims(train(name, []), "Mary Jones was born in 1931.") == []
    assert claims(train(name, lives), "It rained.") == []
