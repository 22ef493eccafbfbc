import pytest

from extraction.errors import InputError
from extraction.evaluation.metrics import Score
from extraction.evaluation.scorer import Flags, score
from extraction.formats.keys import read_key
from extraction.formats.runs import parse_run
from tests.sample_files import as_file

KEY = """title D1/mayor/C/1, title D2/Mayor/C/1, title D3/chemist/C/2, title D4/judge/R/3, title D5/the mayor/X/0,
    age D1/51/C/4, age D2/52/C/5, spouse D1/Ilo Brandt/C/6"""
RUN = "title D1/mayor, title D2/Mayor, title D4/judge, title D5/the mayor, title D9/Chemist, age D2/52"
NIL = "Q\tper:spouse\tr\tNIL\n"
NUMBERS = {"C": 1, "R": 2, "X": 3, "W": -1}
KEY_LINES = {
    2010: "1\tQ\tsys\tper:{0}\t{1}\t5\t9\t{2}\t{2}\t{4}\t{number}",
    2011: "1 Q:per:{0} {1} {number} {4} {2}",
    2012: "1\tQ:per:{0}\t{1}\t{number}\t{4}\t{2}\t1\t70:79\t1\t60:90",
    2013: "1\tQ:per:{0}\t{1}\t{2}\t5-9\t0-3\t0-20\tC\tC\tC\t{3}\t{4}",
    2014: "1\tQ:per:{0}\t{1}:0-20\t{2}\t{1}:5-9\t{3}\tC\t{4}",
}
RUN_LINES = {
    2010: "Q per:{0} r {1} {2}",
    2011: "Q per:{0} r {1} {2}",
    2012: "Q\tper:{0}\tr\t{1}\t{2}\t5\t9\t0\t20\t0.5",
    2013: "Q\tper:{0}\tr\t{1}\t{2}\t5-9\t0-3\t0-20\t0.5",
    2014: "Q\tper:{0}\tr\t{1}:0-20\t{2}\t{1}:5-9\t0.5",
}


def written(template, items):
    rows = [item.strip().replace(" ", "/", 1).split("/") for item in items.split(",")]
    return "".join(template.format(*row, number=NUMBERS.get(row[-2])) + "\n" for row in rows)


def scored(key, run, year=2013, scope=None, **flags):
    return score(read_key("key", as_file(written(KEY_LINES[year], key))), parse_run("run", run), Flags(**flags), scope)


def run_of(items, year=2013):
    return written(RUN_LINES[year], items)


@pytest.mark.parametrize(
    ("flags", "nil", "official", "diagnostic"),
    [
        ({}, NIL, Score(3, 6, 5), Score(2, 5, 4)),
        ({"anydoc": True}, NIL, Score(3, 6, 5), Score(2, 5, 4)),
        ({"anydoc": True, "nocase": True}, NIL, Score(4, 6, 5), Score(3, 5, 4)),
        ({}, "", Score(3, 6, 4), Score(2, 5, 3)),
    ],
)
def test_the_example_that_was_scored_by_nists_own_program(flags, nil, official, diagnostic):
    total = scored(KEY, run_of(RUN) + nil, **flags).total

    assert (total.official(2013), total.diagnostic()) == (official, diagnostic)


@pytest.mark.parametrize("year", [2010, 2011, 2012, 2014])
def test_other_years_give_nothing_for_an_answer_in_the_kb(year):
    assert scored(KEY, run_of(RUN, year) + NIL, year).total.official(year) == Score(2, 6, 4)


@pytest.mark.parametrize("year", [2013, 2014])
def test_offsets_must_match_unless_they_are_ignored(year):
    run = run_of("title D1/mayor", year).replace("0-20", "0-21")

    assert scored(KEY, run, year).total.correct == 0
    assert scored(KEY, run, year, ignoreoffsets=True).total.correct == 1
    assert scored(KEY, run.replace("D1", "D7"), year, ignoreoffsets=True).total.correct == 0


def test_a_scope_counts_slots_that_the_run_leaves_out_and_no_others():
    assert scored(KEY, run_of(RUN)).unscored_pairs == 1
    assert scored(KEY, run_of(RUN), scope=[("Q", "per:age"), ("Q", "per:spouse")]).total.official(2013) == Score(
        1, 1, 2
    )


def test_rows_that_collide_take_the_best_judgment_and_one_class():
    key = "title D0/mayor/W/0, title D1/mayor/C/1, title D2/mayor/C/2, title D3/Lord Mayor/C/2"
    run = run_of("title D0/mayor, title D3/Lord Mayor")

    assert scored(key, run).total.official(2013) == Score(1, 2, 2)
    assert scored(key, run, anydoc=True).total.official(2013) == Score(1, 2, 1)


def test_correct_rows_without_a_class_are_separate_answers():
    assert scored("title D1/mayor/C/0, title D1/judge/C/0", run_of("title D1/mayor")).total.answers == 2


def test_only_the_first_line_of_a_single_slot_is_scored():
    total = scored(KEY, run_of("age D1/50, age D1/51")).total

    assert (total.official(2013), total.surplus) == (Score(0, 1, 1), 1)


def test_an_old_key_keeps_employees_and_members_apart_only_for_an_old_run():
    key = "employee_of D1/Hale/C/1, member_of D1/Hale/W/0, member_of D1/Guild/C/1"
    old = run_of("member_of D1/Hale, employee_of D1/Guild", 2011)
    new = run_of("employee_or_member_of D1/Hale, employee_or_member_of D1/Guild")

    assert scored(key, old, 2011).total.official(2011) == Score(0, 2, 2)
    assert scored(key, new, 2011).total.official(2011) == Score(2, 2, 2)


def test_old_slot_names_and_nil_rows_of_a_key_are_understood():
    key = read_key("key", as_file("1 Q:org:top_members,employees D1 1 7 Ada  Quill\n2 Q:org:founded NIL -1 0\n"))

    assert [(row.slot, row.filler, row.judgment) for row in key.rows] == [
        ("org:top_members_employees", "Ada  Quill", "C")
    ]


def test_a_run_given_as_the_key_is_refused():
    with pytest.raises(InputError, match="key, line 1: has 9 columns; TAC keys have"):
        read_key("key", as_file(run_of(RUN)))
