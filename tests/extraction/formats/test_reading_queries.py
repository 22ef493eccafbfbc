import pytest

from extraction.errors import InputError
from extraction.formats.queries import parse_names, read_queries
from extraction.records import Query, Span
from extraction.slots import Kind
from tests.sample_files import as_file, make_xlsx

ZOE = Query("PER_Zoë_Quill", "Zoë Quill", Kind.PER, aliases=("Z. Quill", "Zo"))
HALE = Query("ORG_Hale_Inc", "Hale, Inc.", Kind.ORG)
CLEAN = 'name,type,aliases\nZoë Quill,PER,Z. Quill; Zo\n"Hale, Inc.",ORG,\n'
ROWS = [["name", "type", "aliases"], ["Zoë Quill", "PER", "Z. Quill; Zo"], ["Hale, Inc.", "ORG"]]


def test_tac_queries_of_any_year_are_read():
    xml = """<?xml version='1.0' encoding='UTF-8'?><kbpslotfill>
      <query id="SF1"><enttype>PER</enttype><name>Ada Quill</name><docid> D1 </docid><beg>212</beg><end>220</end>
        <nodeid>E01</nodeid><ignore>per:age\n per:stateorprovinces_of_residence</ignore></query>
      <query id="SF2"><name>Hale &amp; Sons</name><docid>D2</docid><enttype>org</enttype><nodeid>NIL07</nodeid></query>
    </kbpslotfill>"""
    ignored = frozenset({"per:age", "per:statesorprovinces_of_residence"})

    assert read_queries("q.xml", as_file(xml)) == [
        Query("SF1", "Ada Quill", Kind.PER, (), "D1", Span(212, 221), "E01", ignored),
        Query("SF2", "Hale & Sons", Kind.ORG, (), "D2"),
    ]


TABLES = {
    "clean.csv": CLEAN,
    "bom-crlf.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "windows.csv": CLEAN.encode("cp1252"),
    "macos.csv": CLEAN.replace("ë", "e\u0308"),
    "unicode.txt": "name\ttype\taliases\r\nZoë Quill\tPER\tZ. Quill; Zo\r\nHale, Inc.\tORG\r\n".encode("utf-16"),
    "semicolons.csv": 'sep=;\nName;TYPE;Aliases;\nZoë Quill;Person;"Z. Quill; Zo";\nHale, Inc.;organisation;;\n',
    "title.csv": f"People to look up,,\n\n,,\n{CLEAN},,\n\n",
    "padded.csv": 'Notes, Entity Type , Name ,Alias\nx, per , Zoë\xa0Quill ,Z. Quill|Zo\n, Company, "Hale, Inc."\n',
    "twice.csv": CLEAN + CLEAN,
    "book.xlsx": make_xlsx([["Read me"]], [["Our list"], [], *([None, *row] for row in ROWS)]),
    "two-sheets.xlsx": make_xlsx(ROWS[:2], ROWS[::2]),
    "lines.jsonl": '{"name": "Zoë Quill", "type": "PER", "aliases": ["Z. Quill", "Zo"]}\n'
    '{"name": "Hale, Inc.", "type": "ORG", "id": null}',
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_the_same_queries_however_it_was_saved(name):
    assert read_queries(name, as_file(TABLES[name])) == [ZOE, HALE]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.csv", "name,type\nAda,PER\nOslo,GPE\n", ', line 3: the type of "Oslo" is "GPE"; it must be PER or ORG'),
        ("q.csv", "name,type\n\nAda\n", ', line 3: "Ada" has no type'),
        ("q.csv", "name,type\n,PER\n", ", line 2: the name is missing"),
        ("q.csv", "name,type\nHale, Inc.,ORG\n", ', line 2: "ORG" is under no heading'),
        ("q.csv", 'name,type\n"Ada,PER\nBo,PER\n', ", line 2: a quotation mark is not closed"),
        ("q.csv", "name,Name,type\nA,B,PER\n", ', line 1: two columns are headed "name"'),
        ("q.csv", "id,name,type\n1,Ada,PER\n1,Bo,PER\n", ', line 3: the id "1" is used by an earlier query'),
        ("q.csv", "who,what\nAda,PER\n", ": no header row was found; it needs the columns name, type"),
        ("q.csv", "Our list;\r\nName;Town\r\nAda;Oslo\r\n", ', line 2: the header has no "type" column'),
        ("q.xlsx", make_xlsx([["Read me"]], [[], ["Type"], ["PER"]]), ', line 2: the header has no "name" column'),
        ("q.csv", "name,type,beg,end\nAda,PER,1.000,1.002\n", ', line 2: the beg offset "1.000" is not a whole'),
        ("q.csv", "name,type\n", ": holds no queries"),
        ("q.xlsx", "name,type\n", ": is damaged"),
        ("q.xml", "<a>\n<query></a>", ", line 2: is not valid XML: mismatched tag"),
        ("q.xml", '<a><query id="Q1"><name>Ada</name></query></a>', ', query Q1: "Ada" has no type'),
        ("q.pdf", "", ": queries must be one of"),
    ],
    ids=lambda value: "workbook" if isinstance(value, bytes) else None,
)
def test_a_bad_file_is_refused_with_its_line_and_cause(name, content, message):
    with pytest.raises(InputError) as caught:
        read_queries(name, as_file(content))

    assert str(caught.value).startswith(name + message)


def test_the_heading_of_a_pasted_column_is_not_a_name():
    found = parse_names("Name\r\nAda Quill\r\nEntity (org)\r\n", Kind.PER)

    assert [query.name for query in found] == ["Ada Quill", "Entity"]


def test_pasted_names_take_their_own_type_or_the_default():
    found = parse_names("1. Ada Quill, person\r\n\r\n- Hale, Inc\nBo Lund\tPER\nCy Young (per)\n3M\n3M", Kind.ORG)

    assert [(query.name, query.type) for query in found] == [
        ("Ada Quill", "PER"),
        ("Hale, Inc", "ORG"),
        ("Bo Lund", "PER"),
        ("Cy Young", "PER"),
        ("3M", "ORG"),
    ]


def test_names_that_differ_only_in_punctuation_stay_apart():
    assert len({query.id for query in parse_names("C++ Guild\nC# Guild\nC Guild", Kind.ORG)}) == 3


def test_an_empty_file_is_not_blamed_on_its_encoding():
    with pytest.raises(InputError, match=r"names\.txt: holds no queries"):
        read_queries("names.txt", as_file(b""))


@pytest.mark.parametrize("beg", ["1200", "1200.0", "1,200", "1 200", "1\u202f200"])
def test_an_offset_may_be_formatted_as_a_spreadsheet_shows_it(beg):
    assert read_queries("q.csv", as_file(f"name;type;beg;end\nAda;PER;{beg};1202\n"))[0].span == Span(1200, 1203)
