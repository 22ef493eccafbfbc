import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.formats.claims import Claim, read_claims
from extraction.formats.documents import read_documents
from extraction.formats.grounding import Flag, ground
from extraction.formats.results import Evidence, Result
from extraction.formats.tac import tac_lines
from extraction.records import Document, Query, Span
from extraction.slots import Kind
from tests.sample_files import as_file

FIRST = "Bo Lund is a chemist in the U.S. and has told us so."
SECOND = "Dr. Ada Quill, a chemist, died on Monday aged fifty-one."
THIRD = "She married José Ortiz-Lee."
TEXT = f"{FIRST} {SECOND}\n\n{THIRD}"
DOCUMENT = Document("D1", TEXT, date=datetime.date(2010, 3, 4))
ADA = Query("Q1", "Ada Quill", Kind.PER)


def at(words):
    return Span(TEXT.rindex(words), TEXT.rindex(words) + len(words))


def grounded(slot, value, **given):
    response, flags = ground(Claim(1, "Q1", slot, value, "D1", **given), DOCUMENT, ADA, "mine")
    return response.value_span.cut(TEXT), response.evidence_span.cut(TEXT), *flags


@pytest.mark.parametrize(
    ("line", "value_span", "score"),
    [
        ("Q1 per:title r1 D1 lord mayor", None, 1),
        ("Q1\tper:title\tr1\tD1\tlord mayor", None, 1),
        ("Q1\tper:title\tr1\tD1\tlord mayor\t6\t15\t0\t40\t0.8", Span(6, 16), 0.8),
        ("Q1\tper:title\tr1\tD1\tlord mayor\t6-15,50-55\t20-28\t0-40\t0.8", Span(6, 16), 0.8),
        ("Q1\tper:title\tr1\tD7:1-9,D1:0-40\tlord mayor\tD1:6-15\t0.8", Span(6, 16), 0.8),
    ],
)
def test_runs_of_every_year_are_read_without_their_nils(line, value_span, score):
    [claim] = read_claims("run.txt", as_file(f"Q1\tper:age\tr1\tNIL\r\n\r\n{line}\r\n"))

    assert claim[:6] == (3, "Q1", "per:title", "lord mayor", "D1", value_span)
    assert (claim.score, claim.raw) == (score, True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Query;Slot;Value;Doc ID;Start;End;Evidence;Score\nAda;employee of;Hale;D1;4.0;8;at Hale;0,5\n"),
        (
            "a.jsonl",
            '\n{"query": "Ada", "slot": "per:member_of", "value": "Hale", "document_id": "D1", "start": 4, "end": 8,'
            ' "quote": "at Hale", "confidence": 0.5}',
        ),
    ],
)
def test_tables_and_json_lines_give_the_same_claim(name, content):
    expected = Claim(2, "Ada", "per:employee_or_member_of", "Hale", "D1", Span(4, 8), quote="at Hale", score=0.5)

    assert read_claims(name, as_file(content)) == [expected]


def test_a_language_models_table_is_read_with_its_fence_and_its_gaps():
    rows = ["Q,born on,1954/07/28,D,0.2", "Q,died on,Monday,D,", "Q,age,NIL,D,", "Q,age,51,D,60%"]

    claims = read_claims("a.csv", as_file("\n".join(["```csv", "query,slot,value,doc,score", *rows, "```"])))

    assert [(claim.value, claim.score) for claim in claims] == [("1954-07-28", 0.2), ("Monday", 0.4), ("51", 0.6)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Q1\tper:title\tr1", "needs a query id"),
        ("Q1\tper:hat\tr1\tNIL", "is not a TAC slot"),
        ("Q1\tper:title\tr1\tD1\tmayor\t6-10\t0-4\t0-40", "has 8 columns"),
        ("Q1\tper:title\tr1\tD1\tmayor\tsix\t0-4\t0-40\t0.5", "is not a list of offsets"),
        ("Q1\tper:title\tr1\tD1\tmayor\t6-10\t0-4\t0-40\tnan", "is not a number from 0 to 1"),
    ],
)
def test_a_bad_run_is_refused_with_its_line(line, cause):
    with pytest.raises(InputError, match=f"run.tsv, line 1: .*{cause}"):
        read_claims("run.tsv", as_file(line))


@pytest.mark.parametrize(
    ("slot", "value", "words", "sentence"),
    [
        ("per:title", "Chemist", "chemist", SECOND),
        ("per:date_of_death", "1 March 2010", "Monday", SECOND),
        ("per:age", "51", "fifty-one", SECOND),
        ("per:spouse", "Jose Ortiz Lee", "José Ortiz-Lee", THIRD),
        ("per:countries_of_residence", "United States", "U.S.", FIRST),
    ],
)
def test_a_value_without_offsets_is_found_nearest_the_entity(slot, value, words, sentence):
    assert grounded(slot, value) == (words, sentence)


def test_right_offsets_are_kept_and_wrong_ones_are_mended():
    first = Span(13, 20)

    assert grounded("per:title", "chemist", value_span=first) == ("chemist", FIRST)
    assert grounded("per:date_of_death", "2010-03-01", value_span=at("Monday")) == ("Monday", SECOND)
    for wrong in (Span(13, 19), Span(13, 21), Span(12, 20)):
        assert grounded("per:title", "chemist", value_span=wrong) == ("chemist", FIRST, Flag.OFFSETS_WRONG)
    assert grounded("per:title", "chemist", value_span=Span(900, 907)) == ("chemist", SECOND, Flag.OFFSETS_WRONG)


def test_a_quotation_picks_the_evidence():
    assert grounded("per:title", "chemist", quote="“bo Lund is a  chemist”") == ("chemist", FIRST)
    assert grounded("per:title", "chemist", quote="Quill mixed acids") == ("chemist", SECOND, Flag.QUOTE_NOT_FOUND)
    assert grounded("per:title", "chemist", quote=THIRD) == ("chemist", SECOND, Flag.VALUE_OUTSIDE_EVIDENCE)


@pytest.mark.parametrize(
    ("slot", "value"), [("per:title", "chem"), ("per:age", "50"), ("per:date_of_death", "2010-03-02")]
)
def test_a_value_that_is_not_in_the_document_is_flagged(slot, value):
    assert grounded(slot, value) == ("", SECOND, Flag.VALUE_NOT_FOUND)


def test_a_surname_does_not_vouch_for_an_invented_first_name():
    assert grounded("per:spouse", "Bo Lund", value_span=at("Lund"))[0] == "Lund"
    assert Flag.VALUE_NOT_FOUND in grounded("per:spouse", "Cy Lund", value_span=at("Lund"))


def test_a_slot_of_the_other_type_is_refused():
    with pytest.raises(ValueError, match="org:website is not a slot of Ada Quill"):
        grounded("org:website", "a.org")


@pytest.mark.parametrize("year", [2013, 2014])
def test_our_own_run_comes_back_with_the_same_spans(year):
    raw = f'<DOC id="D1"><P>\nAda Quill, {"very " * 40}late,\njoined Hale &amp; Sons.\n</P></DOC>'
    [document] = read_documents("a.sgm", as_file(raw))
    end = len(document.text)
    spans = (Span(end - 12, end - 1), Span(0, 9), Span(0, end))
    evidence = Evidence("D1", *spans).in_raw(document.raw_offsets)
    result = Result(1, "Q1", "Ada Quill", "PER", "per:employee_or_member_of", "Hale & Sons", 0.75, [evidence])

    [claim] = read_claims("run", as_file("".join(tac_lines(ADA, [result], year=year))))
    response, flags = ground(claim, document, ADA, "mine", document.raw_offsets)

    assert claim.value_span.cut(raw) == "Hale &amp; Sons"
    assert (response.value_span, response.entity_span, response.evidence_span) == spans
    assert (response.score, flags) == (0.75, ())


SPANS = st.none() | st.builds(Span, st.integers(0, 150), st.integers(0, 150))


@given(st.sampled_from(["chemist", "Ortiz-Lee", "judge"]), SPANS, SPANS, SPANS, st.sampled_from(["", THIRD, "no", "."]))
def test_whatever_is_claimed_the_spans_cut_the_value_out_of_the_evidence(value, value_span, entity, evidence, quote):
    claim = Claim(1, "Q1", "per:title", value, "D1", value_span, entity, evidence, quote)

    response, flags = ground(claim, DOCUMENT, ADA, "mine")

    assert response.value_span.cut(TEXT) == ("" if value == "judge" else value)
    assert (Flag.VALUE_NOT_FOUND in flags) == (value == "judge")
    for span in (response.value_span, response.entity_span):
        assert 0 <= response.evidence_span.start <= span.start <= span.end <= response.evidence_span.end <= len(TEXT)
