import gzip
import json
import struct
import tracemalloc
import zlib

import pytest

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.documents import read_documents, read_documents_at
from extraction.formats.facts import read_facts
from extraction.formats.queries import read_queries
from tests.sample_files import as_file, make_pdf, make_zip

FILLER = b"a" * 60 * limits.MB


def refusal(name, content, reader=lambda name, file: read_documents(name, file, lambda problem: None)):
    """Return the message, having checked that it took far less memory than the content unpacks to."""
    file = as_file(content)
    tracemalloc.start()
    try:
        with pytest.raises(InputError) as caught:
            list(reader(name, file))
        assert tracemalloc.get_traced_memory()[1] < 30 * limits.MB
    finally:
        tracemalloc.stop()
    return str(caught.value)


@pytest.fixture(scope="module")
def bomb():
    return make_zip({"a.txt": FILLER})


def test_an_archive_that_unpacks_to_too_much_is_refused_whole(bomb):
    cause = "unpacks to more than 20 MB, the limit for an archive of its size"

    assert refusal("a.zip", bomb) == f"a.zip: {cause}"
    assert refusal("a.zip", make_zip({"inner.zip": bomb})) == f"a.zip: {cause}"
    assert refusal("a.txt.gz", gzip.compress(FILLER)) == f"a.txt.gz: {cause}"


def test_office_files_are_measured_unpacked(bomb):
    assert "its content is larger than the limit of 20 MB" in refusal("a.docx", bomb)
    assert "its content is larger than the limit of 20 MB" in refusal("a.xlsx", bomb, read_queries)


def test_a_zip_that_understates_its_size_is_not_unpacked(bomb):
    lying = bomb.replace(struct.pack("<I", len(FILLER)), struct.pack("<I", 10))

    assert refusal("a.zip", lying, read_documents) == "a.zip/a.txt: is damaged and cannot be unpacked"


def test_a_refused_archive_in_a_folder_leaves_the_rest_to_go_in(tmp_path, bomb):
    (tmp_path / "a.zip").write_bytes(bomb)
    (tmp_path / "b.txt").write_text("Fine.")
    problems = []

    assert [document.id for document in read_documents_at(tmp_path, problems.append)] == ["b"]
    assert [problem.source for problem in problems] == [f"{tmp_path}/a.zip"]


def test_archives_nest_three_deep():
    content = make_zip({"b.zip": make_zip({"c.zip": make_zip({"d.txt": "Deep."})})})

    assert [document.id for document in read_documents("a.zip", as_file(content))] == ["b/c/d"]
    assert "nested more than 3 deep" in refusal("z.zip", make_zip({"a.zip": content}), read_documents)


def test_too_many_members_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARCHIVE_MEMBERS", 2)

    assert "holds more than 2 files" in refusal("a.zip", make_zip({f"{n}.txt": "x" for n in range(3)}))


def test_archive_paths_are_only_labels(tmp_path, monkeypatch):
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    content = make_zip({"../up.txt": "One", "..\\..\\windows.txt": "Two", f"{tmp_path}/absolute.txt": "Three"})

    ids = {document.id for document in read_documents("a.zip", as_file(content))}

    assert ids == {"up", "windows", f"{tmp_path}/absolute".lstrip("/")}
    assert list(tmp_path.rglob("*")) == [inner]


@pytest.mark.parametrize(("name", "megabytes"), [("a.txt", 100), ("a.pdf", 100), ("a.html", 20), ("a.jsonl", 1000)])
def test_an_oversized_file_is_refused_unread(tmp_path, name, megabytes):
    with (tmp_path / name).open("wb") as file:
        file.truncate(megabytes * limits.MB + 1)

    with pytest.raises(InputError, match=f"larger than the limit of {megabytes:,} MB"):
        list(read_documents_at(tmp_path / name))


@pytest.mark.parametrize(("name", "mark"), [("a.md", "*a* "), ("a.html", "<b>"), ("a.sgm", "<P>"), ("a.txt", "a\r\n")])
def test_markup_that_would_fill_the_memory_is_refused(name, mark):
    start = '<DOC id="a">' if name == "a.sgm" else ""

    assert "more than 500,000 tags, marks or lines" in refusal(name, start + mark * 500_001)


def test_a_long_document_is_read_whole_and_an_overlong_one_is_refused():
    text = "A line of the report.\n" * 240_000 + "Ada Quill"

    assert next(read_documents("a.txt", as_file(text))).text == text
    with pytest.raises(InputError, match="line 1: the text is longer than 10,000,000 characters"):
        next(read_documents("a.jsonl", as_file(json.dumps({"id": "a", "text": text * 2}))))


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_PDF_PAGES", 1, "more than 1 pages"),
        ("MAX_PDF_SECONDS", 0, "more than 0 s"),
    ],
)
def test_a_pdf_is_read_within_bounds(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)

    assert cause in refusal("a.pdf", make_pdf(["One"], ["Two"]))


def test_a_small_pdf_that_unpacks_to_too_much_is_refused(monkeypatch):
    def pdf(padding):
        stream = zlib.compress(b"BT /F 9 Tf (Ada) Tj ET" + b" " * padding, 1)
        return (
            b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
            b"3 0 obj<</Type/Page/Parent 2 0 R/Contents 4 0 R>>endobj\n4 0 obj<</Filter/FlateDecode/Length %d>>\n"
            b"stream\n%b\nendstream endobj\ntrailer<</Root 1 0 R>>" % (len(stream), stream)
        )

    monkeypatch.setattr(limits, "MAX_PDF_MEMORY", 100 * limits.MB)

    assert next(read_documents("a.pdf", as_file(pdf(1000)))).text == "Ada"
    assert "more than 100 MB of memory" in refusal("a.pdf", pdf(100 * limits.MB))


@pytest.mark.parametrize("reader", [read_queries, read_facts])
def test_xml_entities_are_not_expanded(tmp_path, reader):
    (private := tmp_path / "private.txt").write_text("Ada Quill")
    for definition in ('"Ada Quill"', f'SYSTEM "{private.as_uri()}"'):
        xml = f'<!DOCTYPE a [<!ENTITY e {definition}>]><a><query id="q"><name>&e;</name></query></a>'

        assert refusal("a.xml", xml, reader) == "a.xml: declares XML entities, which are not expanded; write them out"


def test_xml_is_not_held_in_memory_without_end(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MARKS", 10)
    query = "<query><name>Ada</name><enttype>PER</enttype></query>"

    assert len(read_queries("a.xml", as_file(f"<a>{query * 20}</a>"))) == 1
    assert "more than 10 tags" in refusal("a.xml", f"<a>{'<b/>' * 20}</a>", read_queries)


def test_deep_nesting_is_refused():
    assert "nested more than 50 deep" in refusal("a.xml", "<a>" * 100_000, read_queries)
    assert "line 1: expected one JSON object" in refusal("a.jsonl", '{"a":' * 100_000)
