import datetime
import gzip
import html
import re

from hypothesis import given
from hypothesis import strategies as st

from extraction.formats.documents import read_documents
from extraction.formats.offsets import from_raw, to_raw
from extraction.records import Span
from tests.sample_files import as_file

NEWS = """<DOC id="XIN_ENG_20100304.0012" type="story" >
<HEADLINE>
Quill to lead Hale &amp; Sons
</HEADLINE>
<TEXT>
<P>
The chemist Ada
Quill will lead Hale &amp; Sons.
</P>
<P>
She is 51.
</P>
</TEXT>
</DOC>"""
WEB = """<DOC>
<DOCID> eng-NG-31-1 </DOCID>
<DOCTYPE SOURCE="usenet"> USENET TEXT </DOCTYPE>
<DATETIME> 2008-01-02T10:00:00 </DATETIME>
<BODY><HEADLINE>Re: Quill</HEADLINE>
<TEXT><POST>
<POSTER> Bo &lt;bo@x.org&gt; </POSTER>
<QUOTE PREVIOUSPOST="
&gt; Quill is a judge.
">
No, a chemist.
</POST></TEXT></BODY>
</DOC>"""
FORUM = """<doc id="bolt-1">
<headline>Quill</headline>
<post author="al" datetime="2011-05-06T07:08:00" id="p1">
<quote orig_author="bo">She is a judge.<quote>Who?</quote>Really.</quote>
She is <a href="http://x.org">a chemist</a> <img src="a.gif"/>now.
</post>
</doc>"""


def read(content, name="xin_eng_201003"):
    return list(read_documents(name, as_file(content)))


def test_three_genres_are_read_from_one_file():
    found = read(gzip.compress(f"{NEWS}\n{WEB}\n{FORUM}\n".encode()), "xin_eng_201003.gz")

    assert [(d.id, d.genre, d.date, d.title) for d in found] == [
        ("XIN_ENG_20100304.0012", "news", datetime.date(2010, 3, 4), "Quill to lead Hale & Sons"),
        ("eng-NG-31-1", "web", datetime.date(2008, 1, 2), "Re: Quill"),
        ("bolt-1", "forum", datetime.date(2011, 5, 6), "Quill"),
    ]
    assert [document.text for document in found] == [
        "Quill to lead Hale & Sons\n\nThe chemist Ada Quill will lead Hale & Sons.\n\nShe is 51.",
        "Re: Quill\n\nNo, a chemist.",
        "Quill\n\nShe is a chemist now.",
    ]


def test_offsets_count_from_the_start_of_each_raw_document():
    document = read(f"{WEB}\n{NEWS}")[1]
    start = document.text.rindex("Hale & Sons")
    raw_start = NEWS.rindex("Hale &amp; Sons")

    assert to_raw(document.raw_offsets, Span(start, start + 11)) == Span(raw_start, raw_start + 15)
    assert from_raw(document.raw_offsets, Span(raw_start, raw_start + 15)) == Span(start, start + 11)


def test_line_ends_and_spaces_around_them_do_not_change_the_text():
    assert read(NEWS.replace("\n", " \r\n  "))[0].text == read(NEWS)[0].text


def test_unclosed_elements_lose_no_text():
    found = read('<doc id="a"><post author="x"><quote>Old.</post><post author="y">New.\n<doc id="b">a < b')

    assert [(document.id, document.text) for document in found] == [("a", "New."), ("b", "a < b")]


PIECES = ["Ada", "é😀", " ", "\n", "\r\n", "&amp;", "&#233;", "&bogus;", "&", "<P>", "</P>", "<a href='x'>", "</a>"]


@given(st.lists(st.sampled_from([*PIECES, "<quote>no</quote>"]), max_size=30), st.data())
def test_every_span_maps_to_its_own_words_in_the_raw_document_and_back(pieces, data):
    raw = f'<DOC id="d">x {"".join(pieces)} y</DOC>'
    [document] = read(raw)
    letters = [at for at, character in enumerate(document.text) if not character.isspace()]
    start, last = sorted(data.draw(st.tuples(st.sampled_from(letters), st.sampled_from(letters))))
    span = Span(start, last + 1)

    raw_span = to_raw(document.raw_offsets, span)

    without_tags = re.sub("<quote>no</quote>|<[^>]*>", "", raw_span.cut(raw))
    assert "".join(html.unescape(without_tags).split()) == "".join(span.cut(document.text).split())
    assert from_raw(document.raw_offsets, raw_span) == span
