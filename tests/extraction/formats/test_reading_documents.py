import datetime
import gzip
import io
import json
import re
import tarfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from extraction.errors import InputError
from extraction.formats.documents import read_documents, read_documents_at
from extraction.formats.offsets import to_raw
from extraction.records import Span
from tests.sample_files import as_file, make_docx, make_pdf, make_xlsx, make_zip, saved

TEXT = "Zoë Quill, a “chemist”, lives in Tromsø.\nShe is 51."
MARCH_4 = datetime.date(2010, 3, 4)


def read(name, content, report=None):
    return list(read_documents(name, as_file(content), report))


def refusal(name, content):
    with pytest.raises(InputError) as caught:
        next(read_documents(name, as_file(content)))
    return str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_however_it_was_saved(encoding, line_end):
    raw = TEXT.replace("\n", line_end)
    [document] = read("notes/Quill.TXT", raw.encode(encoding))

    assert (document.id, document.text) == ("Quill", TEXT)
    assert to_raw(document.raw_offsets, Span(TEXT.index("51"), TEXT.index("51") + 2)).cut(raw) == "51"


@pytest.mark.parametrize("text", ["eЖg", "\xa0ea.", "=+-@!!! é %%%"])
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert read("a.txt", text)[0].text == text


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.md", "a.html"])
@pytest.mark.parametrize(
    ("content", "garbled"),
    [
        ("text\nZoë Quill\n".encode() + b"It\x92s", "ZoÃ«"),
        ("\ufefftext\nAda’s\n".encode() + b"It\x92s", "Adaâ€™s"),
        ("text\nIonuț\n".encode() + b"It\x92s", "IonuÈ›"),
        ("text\n€5\n".encode() + b"It\x92s", "â‚¬5"),
        ("text\nAda\nИван Петров".encode("cp1251"), "Èâàí"),
        ("text\nAda\nΝίκος".encode("cp1253"), "Íßêïò"),
        ("text\nAda\nLech Wałęsa".encode("cp1250"), "Wa³êsa"),
        ("text\nAda\nDvořák".encode("cp1250"), "Dvoøák"),
    ],
)
def test_a_file_that_would_be_garbled_is_refused_by_line(name, content, garbled):
    message = refusal(name, content)

    assert message.startswith(f"{name}, line 3: has a byte that is not UTF-8")
    assert garbled in message


def test_western_names_and_signs_are_read_as_windows_1252():
    text = "Hélène, Muñoz, Conceição, Þórður, Søren Ærø, Jääskeläinen, Größe, Forlì, “CAFÉ”, É’s, £5m, 3 m³, ¿Qué?"

    assert read("a.txt", text.encode("cp1252"))[0].text == text


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("windows-1251", "cp1251", "Иван Петров is a chemist."),
        ("ISO-8859-1", "cp1252", "Zoë Muñoz is a “chemist”."),
        ("utf-8", "cp1252", "Zoë Muñoz lives in Tromsø."),
        ("utf-8", "utf-16", "Zoë Muñoz lives in Tromsø."),
    ],
)
def test_html_is_read_in_the_encoding_that_it_declares_or_else_as_text_is(declared, encoding, text):
    assert read("a.html", page(f"<p>{text}</p>").replace("utf-8", declared).encode(encoding))[0].text == text


def test_json_lines_keep_their_details_and_their_exact_text():
    record = {
        "ID": 7,
        "text": "a\r\n😀\0b",
        "title": " A\ntitle",
        "date": "2010-03-04T09:00:00Z",
        "url": "http://x.org",
    }
    [document] = read("a.jsonl", f"\ufeff{json.dumps(record | {'genre': 'Newswire', 'tags': {'a': 1}})}\r\n\r\n")

    assert (document.id, document.text, document.title) == ("7", "a\r\n😀 b", "A title")
    assert (document.date, document.url, document.genre) == (MARCH_4, "http://x.org", "news")


@pytest.mark.parametrize("date", ["2010-03-04", "2010/3/4", "20100304", "4 March 2010", "Thu, 04 Mar 2010 23:00 -0500"])
def test_dates_may_be_spelled_in_the_usual_ways(date):
    assert read("a.jsonl", json.dumps({"id": "a", "text": "b", "date": date}))[0].date == MARCH_4


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "b", "text": ', "expected one JSON object a line"),
        ("[1]", "expected one JSON object a line"),
        ('{"id": "b"}', '"text" is missing'),
        ('{"id": "b", "text": {"en": "x"}}', '"text" must be text or a number'),
        ('{"id": "a", "text": "other"}', 'the id "a" has another text on line 1'),
        ('{"id": "b", "text": "x", "date": "03/04/2010"}', 'the date "03/04/2010" may have the day or the month first'),
        ('{"id": "b", "text": "x", "date": "2010-02-30"}', 'the date "2010-02-30" cannot be read'),
    ],
)
def test_a_bad_line_is_named_before_any_document_is_given(line, cause):
    assert refusal("a.jsonl", f'{{"id": "a", "text": "fine"}}\n{line}').startswith(f"a.jsonl, line 2: {cause}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Our articles\r\n\r\nID;Headline;Body;Published\r\n1;Hi;"One; ""two""\r\nthree";2010-03-04\r\n'),
        ("a.xlsx", make_xlsx([["id", "title", "text", "date"], [1, "Hi", 'One; "two"\nthree', MARCH_4]])),
    ],
    ids=["csv", "xlsx"],
)
def test_a_table_gives_a_document_a_row(name, content):
    assert [(d.id, d.title, d.text, d.date) for d in read(name, content)] == [("1", "Hi", 'One; "two"\nthree', MARCH_4)]


def test_rows_without_ids_keep_theirs_when_the_table_is_sorted():
    first, second = read("a.csv", "text\nApples\nPears\n"), read("b.csv", "text\nPears\nApples\n")

    assert {d.id: d.text for d in first} == {d.id: d.text for d in second}
    assert len(first) == 2


def test_markdown_loses_its_markup_and_keeps_its_front_matter():
    source = (
        "---\ndate: 2010-03-04\nurl: http://x.org/a\n---\n# Ada *Quill*\n\n**Ada** works at\n[AT&amp;T](http://att.com)."
        " ![a photo](a.png)\n\n- one\n- two\n\n<div>In <b>Oslo</b></div>\n"
    )
    [document] = read("a.md", source)

    assert document.text == "Ada Quill\n\nAda works at AT&T.\n\none\n\ntwo\n\nIn Oslo"
    assert (document.title, document.date, document.url) == ("Ada Quill", MARCH_4, "http://x.org/a")


def page(body, head=""):
    return f"""<!doctype html><html><head><meta charset="utf-8"><title>Quill wins</title>{head}</head><body>
    <nav><a href="/">Home</a> <a href="/s">Sport</a></nav><div class="menu"><a href="/w">Weather</a></div>{body}
    <footer>All rights reserved</footer><script>track("x")</script></body></html>"""


@pytest.mark.parametrize("repeats", [1, 8])
def test_html_gives_the_article_without_its_menus(repeats):
    paragraphs = [f"Zoë Quill, the chemist at Hale & Sons, won prize {n} on Monday." for n in range(repeats)]
    marked = (text.replace("&", "&amp;").replace("Quill", '<a href="/q">Quill</a>') for text in paragraphs)
    head = '<link rel="canonical" href="https://x.org/a"><meta property="article:published_time" content="2010-03-04">'
    [document] = read("a.html", page(f"<article>{''.join(f'<p>{text}</p>' for text in marked)}</article>", head))

    assert document.text == "\n\n".join(paragraphs)
    assert (document.title, document.date, document.url) == ("Quill wins", MARCH_4, "https://x.org/a")
    assert document.genre == "web"


def test_a_date_in_an_html_article_is_not_taken_for_its_own():
    [document] = read("a.html", page("<p>Ada Quill was born on March 4, 2010, and baptised on 2010-05-06.</p>"))

    assert document.date is None


def test_pdf_lines_are_joined_into_paragraphs_across_pages():
    first = ["Obituary", "The funeral was held on Monday for the celebrated chemist Ada", "Quill, who died in Oslo."]
    first += [
        "She had worked for forty years in the laboratories of the Nor-",
        "wegian state, and afterwards for the old firm of Hale and Sons in",
    ]
    [document] = read("a.pdf", make_pdf(first, ["Bergen."]))

    assert document.text.split("\n\n") == [
        "Obituary",
        "The funeral was held on Monday for the celebrated chemist Ada Quill, who died in Oslo.",
        "She had worked for forty years in the laboratories of the Norwegian state, and afterwards for the old firm of "
        "Hale and Sons in Bergen.",
    ]


def test_the_scanned_pages_of_a_text_pdf_are_named_but_not_blank_or_illustrated_ones():
    prose = ["The funeral was held on Monday for the celebrated chemist Ada Quill."]
    pdf = make_pdf(prose, [], [], prose, [], ["Exhibit 6"], prose, prose, pictured={2, 3, 4, 6})
    problems = []

    assert read("a.pdf", pdf, problems.append)[0].text.count("Ada Quill") == 4
    assert list(map(str, problems)) == [
        "a.pdf: pages 2-3, 6 of 8, probably scanned, with no text layer; the rest was read"
    ]
    with pytest.warns(UserWarning, match="a.pdf: page 2 of 2"):
        read("a.pdf", make_pdf(prose, [], pictured={2}))


def test_a_file_has_its_creation_date_unless_that_says_nothing_of_its_text():
    pdf = re.sub(rb"CreationDate\(D:\d{8}", b"CreationDate(D:20100304", make_pdf(["Ada Quill"]))

    assert read("a.pdf", pdf)[0].date == MARCH_4
    assert read("a.pdf", pdf.replace(b"(PDFium)", b"(Chrome)"))[0].date is None
    assert read("a.docx", make_docx("Ada Quill"))[0].date is None


def test_docx_includes_tables_and_tracked_insertions_but_not_deletions():
    source = docx.Document()
    source.core_properties.title, source.core_properties.created = "Staff", datetime.datetime(2010, 3, 4)
    paragraph = source.add_paragraph("Ada is a ")
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>judge</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>chemist.</w:t></w:r></w:ins>"))
    source.add_table(1, 1).cell(0, 0).text = "Born\tin Oslo"
    source.add_paragraph("The end.")
    [document] = read("a.docx", saved(source))

    assert document.text == "Ada is a chemist.\n\nBorn in Oslo\n\nThe end."
    assert (document.title, document.date) == ("Staff", MARCH_4)


def test_an_unreadable_file_is_reported_while_the_rest_goes_in():
    members = {
        "good.txt": "Fine.",
        "good.docx": make_docx("Also fine."),
        "scan.pdf": make_pdf([]),
        "cover.pdf": make_pdf(["Report"], [], []),
        "broken.pdf": "%PDF-1.4 no",
        "broken.docx": "no",
        "half.jsonl": '{"id": "first", "text": "x"}\n{',
        "photo.png": b"\x89PNG",
        "binary.txt": bytes(range(256)),
        "empty.txt": " ",
        "__MACOSX/._good.txt": b"\0",
        ".DS_Store": b"\0",
    }
    problems = []

    assert [document.id for document in read("a.zip", make_zip(members), problems.append)] == ["good.docx", "good.txt"]
    assert {problem.source: problem.cause[:22] for problem in problems} == {
        "a.zip/scan.pdf": "has no text layer, so ",
        "a.zip/cover.pdf": "has no text layer on 2",
        "a.zip/broken.pdf": "is damaged or is not a",
        "a.zip/broken.docx": "is damaged, has a pass",
        "a.zip/half.jsonl": "expected one JSON obje",
        "a.zip/photo.png": ".png files cannot be r",
        "a.zip/binary.txt": "is not text in a known",
        "a.zip/empty.txt": "is empty",
    }


def test_a_folder_and_its_archives_give_the_same_ids(tmp_path):
    members = {"news/a.txt": b"One", "news/2020/a.txt": b"Two", "news/b.v2.txt.gz": gzip.compress(b"Three")}
    for name, content in members.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        archive.add(tmp_path / "news", "news")

    for documents in (
        read_documents_at(tmp_path / "news"),
        read("x.zip", make_zip(members)),
        read("x.tar.gz", packed.getvalue()),
    ):
        assert {document.id: document.text for document in documents} == {"a": "One", "2020/a": "Two", "b.v2": "Three"}


def test_a_file_named_on_macos_has_the_id_that_people_type():
    assert read("x.zip", make_zip({"Zoe\u0308.txt": "Text."}))[0].id == "Zo\xeb"


def test_archives_inside_a_folder_do_not_share_ids(tmp_path):
    for name in ("may", "june"):
        (tmp_path / f"{name}.zip").write_bytes(make_zip({"1.txt": name}))

    assert [document.id for document in read_documents_at(tmp_path)] == ["june/1", "may/1"]


def test_one_id_with_two_texts_is_reported_and_the_first_is_kept():
    members = {f"{text}.jsonl": json.dumps({"id": "d", "text": text}) for text in "ab"}
    problems = []

    assert [document.text for document in read("x.zip", make_zip(members), problems.append)] == ["a"]
    assert list(map(str, problems)) == ['x.zip/b.jsonl: the id "d" was already given to another text']


def test_a_missing_file_and_an_empty_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: no such file or directory"):
        list(read_documents_at(tmp_path / "gone.txt"))
    with pytest.raises(InputError, match="holds no documents"):
        list(read_documents_at(tmp_path))
