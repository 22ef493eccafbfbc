import html
import re

from hypothesis import given
from hypothesis import strategies as st

from extraction.records import Span
from kbpweb.review.highlighting import highlight


def test_markup_stays_text_and_offsets_count_code_points():
    marked = highlight("😀<b>Ada</b>\r\n& Co", [Span(104, 107)], [Span(115, 117)], offset=100)

    assert marked == '😀&lt;b&gt;<mark class="entity">Ada</mark>&lt;/b&gt;&#13;\n&amp; <mark class="value">Co</mark>'


def test_a_value_inside_the_entity_shows_as_a_value():
    marked = highlight("Oslo Bank", [Span(0, 9)], [Span(0, 4)])

    assert marked == '<mark class="value">Oslo</mark><mark class="entity"> Bank</mark>'


spans = st.tuples(st.integers(0, 30), st.integers(0, 30)).map(lambda ends: Span(*sorted(ends)))


@given(st.text("a<&>😀\r\n", max_size=20), spans, spans)
def test_the_text_is_kept_whole_wherever_the_spans_lie(text, entity, value):
    marked = highlight(text, [entity], [value], offset=5)

    assert html.unescape(re.sub("<.*?>", "", marked)) == text
    values = "".join(re.findall('<mark class="value">(.*?)</mark>', marked, re.DOTALL))
    assert html.unescape(values) == text[max(value.start - 5, 0) : max(value.end - 5, 0)]
