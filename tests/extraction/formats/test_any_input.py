"""Whatever a file holds, a reader gives a result or one line that names the file."""

import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.formats.claims import read_claims
from extraction.formats.documents import read_documents
from extraction.formats.facts import read_facts
from extraction.formats.keys import read_key
from extraction.formats.queries import read_queries
from tests.sample_files import as_file, make_docx, make_xlsx, make_zip

SAMPLES = [
    (read_documents, "a.jsonl", '{"id": "a", "text": "b", "date": "4 March 2010"}\n'),
    (read_documents, "a.csv", 'id,text,date\na,"b\nc",2010-03-04\n'),
    (read_documents, "a.sgm", '<DOC id="a_20100304"><HEADLINE>b</HEADLINE><P>c &amp; d</P></DOC>'),
    (read_documents, "a.md", "---\ndate: 2010-03-04\n---\n# a\n\n*b* [c](d)"),
    (read_documents, "a.html", "<html><title>a</title><body><p>Ada Quill is a chemist.</p></body></html>"),
    (read_documents, "a.zip", make_zip({"a.txt": "Ada Quill"})),
    (read_documents, "a.txt.gz", gzip.compress(b"Ada Quill", mtime=0)),
    (read_documents, "a.docx", make_docx("Ada Quill")),
    (read_queries, "a.csv", "id,name,type,aliases,beg,end,ignore\nq,Ada,PER,A;B,1,3,per:age\n"),
    (read_queries, "a.txt", "Ada Quill, person\nHale (ORG)\n"),
    (
        read_queries,
        "a.xml",
        '<?xml version="1.0" encoding="UTF-8"?><a><query><name>A</name><enttype>PER</enttype></query></a>',
    ),
    (read_queries, "a.xlsx", make_xlsx([["name", "type"], ["Ada", "PER"]])),
    (read_facts, "a.csv", "name,slot,value\nAda,per:age,51\nAda,born on,28.07.1954\n"),
    (read_facts, "a.xml", '<a><entity name="A" type="ORG"><fact name="founded">May 1908</fact></entity></a>'),
    (read_claims, "a.tsv", "Q\tper:title\tr\tD\tmayor\t6-10\t0-4\t0-40\t0.5\nQ\tper:age\tr\tNIL\n"),
    (read_claims, "b.tsv", "Q\tper:title\tr\tD:0-40,E:1-2\tmayor\tD:6-10\t0.5\n"),
    (read_claims, "a.csv", "query,slot,value,docid,start,end,score\nQ,title,mayor,D,6,11,50%\n"),
    (read_key, "a.tsv", "1\tQ:per:title\tD\tmayor\t6-10\t0-4\t0-40\tC\tC\tC\tC\t1\n"),
]
TROUBLE = [*'\t\n\r\0",;:<>&-#{[²٣\u2028\x1c', "9" * 5000, "NIL", "&#0;", "&#xD800;", "\\ud800", "null", "1e999"]
INSERTS = st.binary(max_size=4) | (st.sampled_from(TROUBLE) | st.text(max_size=4)).map(str.encode)
EDITS = st.lists(st.tuples(st.integers(0, 999), st.integers(0, 6), INSERTS), max_size=4)


@pytest.mark.parametrize(("reader", "name", "content"), SAMPLES, ids=[f"{r.__name__}-{n}" for r, n, _ in SAMPLES])
@settings(max_examples=60)
@given(EDITS)
def test_a_damaged_file_gives_a_result_or_a_clear_error(reader, name, content, edits):
    data = bytearray(as_file(content).getvalue())
    for thousandths, removed, inserted in edits:
        start = len(data) * thousandths // 1000
        data[start : start + removed] = inserted
    try:
        found = list(reader(name, as_file(bytes(data))))
    except InputError as error:
        assert edits
        assert str(error).startswith(name)
        assert len(str(error).splitlines()) == 1
        assert len(str(error)) < 400
    else:
        assert found
        assert "\\x00" not in repr(found)  # PostgreSQL could not store it.
