import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.slots import SLOTS
from extraction.values.dates import find_dates, read_date, spellings
from extraction.values.keys import equivalent, typed_value, value_key
from extraction.values.numbers import read_number

THURSDAY = datetime.date(2019, 5, 16)


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("July 28,1954", "1954-07-28"),
        ("28th of July 1954", "1954-07-28"),
        ("Sept. 2005", "2005-09-XX"),
        ("1984", "1984-XX-XX"),
        ("22-04-1977", "1977-04-22"),
        ("01/02/2024", "2024-XX-XX"),
        ("Monday", "2019-05-13"),
        ("Thursday", "2019-05-16"),
        ("last Thursday", "2019-05-09"),
        ("yesterday", "2019-05-15"),
        ("last year", "2018-XX-XX"),
        ("March 3", "2019-03-03"),
        ("December 24", "2018-12-24"),
        ("February 30, 2001", None),
    ],
)
def test_dates_are_normalised_against_the_day_of_writing(text, normal):
    assert read_date(text, THURSDAY) == normal


def test_without_a_day_of_writing_nothing_is_guessed():
    assert [normal for _, normal in find_dates("On Monday, and on July 9.", None)] == ["XXXX-07-09"]


@given(st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 12, 31)))
def test_every_spelling_of_a_date_reads_back(date):
    assert {read_date(text) for text in spellings(date.isoformat())} == {date.isoformat()}


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("16,000", 16_000),
        ("twenty-five", 25),
        ("1.2 million", 1_200_000),
        ("two hundred thousand", 200_000),
        ("many", None),
    ],
)
def test_numbers_are_read_in_digits_and_words(text, number):
    assert read_number(text) == number


@pytest.mark.parametrize(
    ("slot", "a", "b"),
    [
        ("per:countries_of_residence", "United States", "the U.S."),
        ("per:origin", "German", "Germany"),
        ("per:stateorprovince_of_birth", "Calif.", "California"),
        ("per:title", "CEO", "Chief Executive Officer"),
        ("org:website", "https://www.Example.org/", "example.org"),
        ("org:parents", "The Holm Group, Inc.", "Holm Group"),
        ("per:age", "fifty-one", "51"),
    ],
)
def test_spellings_of_one_value_are_one_fill(slot, a, b):
    assert value_key(slot, a) == value_key(slot, b)


@pytest.mark.parametrize(
    ("slot", "a", "b"),
    [
        ("per:date_of_birth", "1954-07-28", "1954-07-29"),
        ("per:country_of_birth", "Austria", "Australia"),
        ("per:age", "51", "52"),
        ("per:employee_or_member_of", "Niger", "Nigeria"),
    ],
)
def test_values_that_only_look_alike_are_never_merged(slot, a, b):
    assert not equivalent(slot, a, b)


@pytest.mark.parametrize(
    ("slot", "text"),
    [("per:age", "300"), ("per:date_of_birth", "soon"), ("org:website", "our site"), ("per:title", " - ")],
)
def test_a_value_of_the_wrong_type_is_refused(slot, text):
    with pytest.raises(ValueError, match=r"\w"):
        typed_value(slot, text)


@given(
    st.sampled_from(sorted(SLOTS)),
    st.text(max_size=30) | st.from_regex(r"[\dX]{1,4}([-/ ,][\dX]{1,4}){0,2}", fullmatch=True),
)
def test_any_text_is_refused_or_has_a_stable_key(slot, text):
    try:
        value = typed_value(slot, text)
    except ValueError:
        return
    assert typed_value(slot, value) == value
    assert value_key(slot, value)
