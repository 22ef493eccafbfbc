import csv
import io

import openpyxl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.formats.rdf import turtle_blocks
from extraction.formats.results import Evidence, Result
from extraction.formats.runs import parse_run
from extraction.formats.spreadsheets import csv_chunks, unguard, xlsx_chunks
from extraction.formats.tac import tac_lines
from extraction.records import Query, Span
from extraction.slots import SLOTS, Kind
from tests.sample_files import as_file

ADA = Query("Q1", "Ada Quill", Kind.PER)
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "'=1"]


def result(slot, value, spans=((0, 1), (2, 3), (0, 3)), text="A sentence."):
    evidence = Evidence(text, *(Span(*span) for span in spans), sentence=text, title=text)
    return Result(hash(slot) % 10**9, text, text, slot[:3].upper(), slot, value, 0.5, [evidence])


def graph_of(*results):
    return rdflib.Graph().parse(data="".join(turtle_blocks(results, "urn:x:")), format="turtle")


def test_csv_guards_formulas_in_a_way_that_can_be_undone():
    text = b"".join(csv_chunks(["a"], [[*FORMULAS, "'tis", -1]])).decode("utf-8-sig")

    _, row = csv.reader(io.StringIO(text))

    assert row == [*(f"'{formula}" for formula in FORMULAS), "'tis", "-1"]
    assert list(map(unguard, row)) == [*FORMULAS, "'tis", "-1"]


def test_xlsx_keeps_formulas_and_markup_as_text():
    texts = [*FORMULAS, "007", "<b>&amp;😀", "two\nlines"]
    sheet = openpyxl.load_workbook(as_file(b"".join(xlsx_chunks(["a"], [[*texts, "bell\a"]])))).active

    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [(text, "s") for text in [*texts, "bell "]]


@pytest.mark.parametrize(("rows", "sheets"), [(0, [[]]), (2, [[0, 1]]), (5, [[0, 1], [2, 3], [4]])])
def test_rows_beyond_a_sheet_go_on_to_the_next(rows, sheets):
    content = b"".join(xlsx_chunks(["n"], ([n] for n in range(rows)), sheet_rows=2))

    found = [[cell for (cell,) in sheet.values] for sheet in openpyxl.load_workbook(as_file(content))]

    assert found == [["n", *numbers] for numbers in sheets]


@pytest.mark.parametrize("write", [csv_chunks, xlsx_chunks])
def test_a_table_is_sent_before_all_its_rows_are_read(write):
    rows = ([number] for number in range(5000))

    assert next(write(["n"], rows))
    assert next(rows)[0] < 1000


def test_every_slot_uses_a_real_schema_org_term_or_one_of_our_own():
    predicates = set(graph_of(*(result(slot, "x") for slot in SLOTS)).objects(None, rdflib.RDF.predicate))

    assert {str(term) for term in predicates if term not in rdflib.SDO} == {
        f"urn:kbpweb:terms:{name}"
        for name in [
            "age",
            "origin",
            "cause_of_death",
            "religion",
            "charges",
            "political_religious_affiliation",
            "shareholders",
        ]
    }


@pytest.mark.parametrize(
    ("slot", "value", "text", "datatype"),
    [
        ("per:date_of_birth", "1954-07-28", "1954-07-28", rdflib.XSD.date),
        ("per:date_of_birth", "1954-07-XX", "1954-07", rdflib.XSD.gYearMonth),
        ("per:date_of_birth", "1954-XX-XX", "1954", rdflib.XSD.gYear),
        ("per:date_of_birth", "XXXX-07-28", "XXXX-07-28", None),
        ("org:number_of_employees_members", "1,150", "1150", rdflib.XSD.integer),
    ],
)
def test_rdf_values_are_typed_only_as_far_as_they_are_known(slot, value, text, datatype):
    [found] = graph_of(result(slot, value)).objects(None, rdflib.RDF.object)

    assert found == rdflib.Literal(text, datatype=datatype)


@settings(max_examples=40)
@given(st.text(min_size=1))
def test_any_text_stays_text_in_turtle(text):
    assert set(graph_of(result("per:spouse", text, text=text)).objects(None, rdflib.SDO.name)) == {rdflib.Literal(text)}


def test_tac_gives_a_single_slot_one_line_and_a_filler_no_tab():
    results = [result("per:age", "51"), result("per:age", "52"), result("per:title", "lord\tmayor\n")]

    assert [line.filler for line in parse_run("run", "".join(tac_lines(ADA, results))) if line.filler] == [
        "51",
        "lord mayor",
    ]


@given(st.integers(0, 2000), st.integers(0, 2000))
def test_tac_2014_cites_value_and_entity_within_its_limits(value, entity):
    spans = ((value, value + 5), (entity, entity + 9), (0, max(value, entity) + 20))
    lines = parse_run("run", "".join(tac_lines(ADA, [result("per:title", "mayor", spans)], year=2014)))

    [cited] = [line.provenance.justification for line in lines if line.provenance]

    assert len(cited) <= 4
    assert all(span.end - span.start <= 150 for span in cited)
    assert {at for span in cited for at in range(*span)} >= {*range(*spans[0]), *range(*spans[1])}
