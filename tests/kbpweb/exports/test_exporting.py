import csv
import datetime
import io
import json

import openpyxl
import pytest
import rdflib
from django.urls import reverse

from extraction.errors import InputError
from extraction.formats.claims import read_claims
from extraction.formats.documents import read_documents
from extraction.formats.facts import read_facts
from kbpweb.corpus.documents import store_documents
from kbpweb.corpus.models import Role
from kbpweb.exports.service import FORMATS, Export
from kbpweb.review import audit
from kbpweb.review.judging import judge, reject_evidence
from kbpweb.review.models import Queue
from kbpweb.runs.fills import fill_for
from kbpweb.runs.models import Fill
from tests.factories import make_collection, make_document, make_fill, make_member, make_query, make_response
from tests.sample_files import as_file

pytestmark = pytest.mark.django_db

SENTENCE = "😀 Ada Quill is a chemist."


@pytest.fixture
def collection():
    return make_collection('Zoë\'s "notes"\r\n')


@pytest.fixture
def reviewer(collection):
    return make_member(collection)


@pytest.fixture
def ada(collection):
    return make_query(collection, external_id="Q2")


@pytest.fixture
def chemist(ada):
    fill = fill_for(ada, "per:title", "chemist", by_hand=False)
    details = {"title": "Profile", "date": datetime.date(2010, 3, 4), "url": "https://x.org/a"}
    make_response(fill, make_document(ada.collection, SENTENCE, "D1", **details))
    Fill.objects.filter(pk=fill.pk).update(status=Fill.Status.CHOSEN)
    return fill


def exported(collection, format, selection="chosen", **options):
    return b"".join(Export(collection, format, selection, **options).chunks())


def table(collection, selection="chosen", **options):
    return list(csv.DictReader(io.StringIO(exported(collection, "csv", selection, **options).decode("utf-8-sig"))))


def answers(collection, format="tac2013", **options):
    return [
        line for line in exported(collection, format, **options).decode().splitlines() if not line.endswith("\tNIL")
    ]


def test_tac_has_a_line_for_every_slot_that_is_not_ignored(collection, ada, chemist):
    make_query(collection, "Hale", "ORG", "Q1", ignore=["org:website"])
    make_query(collection, "Bo Lund", "PER", "Q3")
    lines = exported(collection, "tac2013").decode().splitlines()

    assert [line[:2] for line in lines] == ["Q1"] * 15 + ["Q2"] * 25 + ["Q3"] * 25
    assert "Q2\tper:spouse\tkbpweb\tNIL" in lines
    assert answers(collection) == ["Q2\tper:title\tkbpweb\tD1\tchemist\t17-23\t2-10\t0-24\t0.8000"]
    assert answers(collection, "tac2014") == ["Q2\tper:title\tkbpweb\tD1:0-24\tchemist\tD1:17-23\t0.8000"]
    assert len(exported(collection, "tac2013", query_ids=[ada.pk]).splitlines()) == 25


def test_tac_offsets_count_in_the_raw_sgml(collection, ada):
    raw = '<DOC id="D">\n<P>\nAda Quill joined\nHale &amp; Sons.\n</P></DOC>'
    store_documents(collection, read_documents("a.sgm", as_file(raw)))
    fill = fill_for(ada, "per:employee_or_member_of", "Hale & Sons", by_hand=False)
    make_response(fill, collection.documents.get())
    collection.fills.update(status=Fill.Status.CHOSEN)

    [line] = answers(collection)

    ranges = [tuple(map(int, column.split("-"))) for column in line.split("\t")[5:7]]
    assert [raw[start : end + 1] for start, end in ranges] == ["Hale &amp; Sons", "Ada Quill"]


def test_verdicts_decide_what_each_selection_holds(collection, ada, reviewer):
    make_fill(ada, "per:origin", "Danish", 0.01, status=Fill.Status.UNSURE)
    make_fill(ada, "per:spouse", "Bo Lund", 0.9)
    judge(make_fill(ada, "per:title", "judge", 0.99), reviewer, "wrong")
    judge(make_fill(ada, "per:age", "51", 0.02, status=Fill.Status.UNSURE), reviewer, "correct")

    def held(selection):
        return {row["value"]: (row["verdict"], row["basis"]) for row in table(collection, selection)}

    assert held("confirmed") == held("accepted") == {"51": ("correct", "confirmed")}
    assert held("chosen") == {"51": ("correct", "confirmed"), "Bo Lund": ("", "")}
    assert held("all") == held("chosen") | {"judge": ("wrong", ""), "Danish": ("", "")}
    assert [line.split("\t")[-1] for line in answers(collection)] == ["1.0000", "0.9000"]


def test_fills_accepted_by_the_audit_are_marked_apart_from_confirmed_ones(collection, reviewer):
    for number in range(40):
        make_fill(make_query(collection, f"Ada Quill{number}"), confidence=0.99 - number / 1000)
    audit.start_audit(collection, precision=0.5)
    for draw in audit.draw(collection, 25):
        judge(draw.fill, reviewer, "correct", Queue.AUDIT)

    rows = table(collection, "accepted")

    assert {(row["verdict"], row["basis"]) for row in rows} == {("correct", "confirmed"), ("", "accepted")}
    assert len(table(collection, "accepted", precision=0.999)) == 25


def test_a_confirmed_fill_without_evidence_is_in_every_format(collection, ada, reviewer):
    judge(fill_for(ada, "per:title", "chemist"), reviewer, "correct")

    assert answers(collection) == ["Q2\tper:title\tkbpweb\tNONE\tchemist\t\t\t\t1.0000"]
    assert all(b"chemist" in exported(collection, format) for format in ("csv", "jsonl", "turtle", "tac2014"))


def test_csv_and_xlsx_hold_the_same_row(collection, chemist):
    [row] = table(collection)
    header, cells = openpyxl.load_workbook(as_file(exported(collection, "xlsx"))).active.values

    assert row == {name: "" if cell is None else str(cell) for name, cell in zip(header, cells, strict=True)}
    assert cells == (
        *("Q2", "Ada Quill", "PER", "per:title", "chemist", 0.8, "chosen", None, None, False),
        *("D1", 17, 24, SENTENCE, "token-patterns", "Profile", "2010-03-04", "https://x.org/a"),
    )


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_table_reads_back_as_facts_and_as_responses(collection, ada, format):
    make_fill(ada, "per:title", "=chemist()")
    content = exported(collection, format)

    [fact], [claim] = read_facts(f"a.{format}", as_file(content)), read_claims(f"a.{format}", as_file(content))

    assert (fact.name, fact.slot, fact.value) == ("Ada Quill", "per:title", "=chemist()")
    assert (claim.query, claim.value_span.cut(claim.quote), claim.score) == ("Q2", "=chemist()", 0.8)


def test_json_lines_and_labels_carry_each_piece_of_evidence_with_its_verdict(collection, ada, chemist, reviewer):
    other = make_document(collection, "Ada Quill met a chemist.", "D2")
    make_response(chemist, other, confidence=0.95)
    make_response(chemist, other, "dependency-patterns", confidence=0.5)
    make_fill(ada, "per:age", "51")
    judge(chemist, reviewer, "correct")
    reject_evidence(chemist, reviewer, (other.pk, 0, len(other.text)))

    _, fill = map(json.loads, exported(collection, "jsonl").splitlines())
    labels = list(map(json.loads, exported(collection, "labels").splitlines()))

    assert (fill["value"], fill["verdict"]) == ("chemist", "correct")
    assert [(piece["text"], piece["value_span"], piece["rejected"]) for piece in fill["evidence"]] == [
        (SENTENCE, [17, 24], False),
        (other.text, [16, 23], True),
        (other.text, [16, 23], True),
    ]
    assert [(label["text"], label["correct"], label["inherited"]) for label in labels] == [
        (SENTENCE, True, True),
        (other.text, False, False),
    ]


def test_label_spans_count_from_the_start_of_the_sentence(collection, ada, reviewer):
    fill = fill_for(ada, "per:title", "chemist", by_hand=False)
    make_response(fill, make_document(collection, f"Intro. {SENTENCE}"), evidence_start=7, evidence=SENTENCE)
    judge(fill, reviewer, "inexact")

    label = json.loads(exported(collection, "labels"))

    assert (label["entity_span"], label["value_span"], label["offset"], label["correct"]) == (
        [2, 11],
        [17, 24],
        7,
        False,
    )


def test_turtle_states_the_fill_and_where_it_came_from(collection, chemist):
    graph = rdflib.Graph().parse(data=exported(collection, "turtle"), format="turtle")

    [found] = graph.query("""SELECT ?name ?title ?sentence ?url WHERE {
        ?person a schema:Person ; schema:name ?name ; schema:jobTitle ?title .
        [] rdf:subject ?person ; rdf:object ?title ; kbp:confidence 0.8000 ;
           prov:wasDerivedFrom [ schema:text ?sentence ; prov:wasQuotedFrom/schema:url ?url ] }""")

    assert list(map(str, found)) == ["Ada Quill", "chemist", SENTENCE, "https://x.org/a"]


def test_a_failed_export_leaves_the_earlier_file_alone(collection, chemist, tmp_path):
    Export(collection, "turtle").save(path := tmp_path / "out.ttl")
    before = path.read_bytes()
    collection.fills.update(slot="no:such_slot")

    with pytest.raises(KeyError):
        Export(collection, "turtle").save(path)
    with pytest.raises(InputError, match="cannot be written: no such file or directory"):
        Export(collection).save(tmp_path / "missing" / "out.tsv")

    assert b"chemist" in before
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize("format", FORMATS)
def test_a_download_streams_this_collection_to_its_members_alone(client, collection, chemist, reviewer, format):
    elsewhere = make_collection()
    outsider = make_member(elsewhere, Role.ADMIN)
    judge(make_fill(make_query(elsewhere, "Bo Lund"), value="spy"), outsider, "correct")
    judge(chemist, reviewer, "correct")
    url = f"{reverse('exports:download', args=[collection.pk])}?format={format}"

    assert client.get(url).status_code == 302
    client.force_login(outsider)
    assert client.get(url).status_code == 404
    client.force_login(make_member(collection, Role.VIEWER))
    response = client.get(url)

    content = b"".join(response.streaming_content)
    text = str(list(openpyxl.load_workbook(as_file(content)).active.values)) if format == "xlsx" else content.decode()
    assert ("chemist" in text, "spy" in text) == (True, False)
    assert response["Content-Disposition"] == f'attachment; filename="zoes-notes{FORMATS[format].file_ending}"'


def test_the_page_explains_an_empty_collection_and_an_impossible_choice(client, collection, ada, reviewer):
    client.force_login(reviewer)
    assert "Nothing to export yet" in client.get(reverse("exports:export", args=[collection.pk])).text

    make_fill(ada)
    response = client.get(reverse("exports:download", args=[collection.pk]), {"format": "turtle", "fills": "all"})

    assert response.status_code == 400
    assert "RDF Turtle cannot mark a fill as wrong" in response.text
