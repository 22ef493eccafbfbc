import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction import pieces
from extraction.pieces import pieces_of, pieces_to_read
from extraction.records import Document, Query, Span
from extraction.slots import Kind

ADA, BO = Query("ada", "Ada Quill", Kind.PER), Query("bo", "Bo Marsh", Kind.PER)


@pytest.fixture(scope="module", autouse=True)
def short_pieces():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "LONGEST_PIECE", 80)
        yield


def texts(text):
    return [piece.document.text for piece in pieces_of(Document("d", text))]


@given(st.lists(st.sampled_from(["words", " ", ". ", "\n\n", "x" * 50]), max_size=80).map("".join))
def test_pieces_are_short_and_make_up_the_text(text):
    found = list(pieces_of(Document("d", text)))

    assert "".join(texts(text)) == text
    assert all(text[p.start : p.end] == p.document.text and p.end - p.start <= 80 for p in found)


@pytest.mark.parametrize(
    ("ending", "first_ends_with"),
    [
        ("a\n\nended. So it went on and on", "a\n\n"),
        ("ended. John F. Kennedy went on", "ended. "),
        ("a b " + "c" * 30, "b "),
    ],
)
def test_a_cut_falls_after_a_paragraph_or_else_a_sentence_or_else_a_word(ending, first_ends_with):
    assert texts("x" * 60 + " " + ending)[0].endswith(first_ends_with)


def test_each_piece_is_read_only_for_the_queries_that_it_names():
    paragraphs = [f"{opening:.<70}\n\n" for opening in ("Ada Quill", "Nobody", "Bo Marsh met Ada Quill")]

    found = pieces_to_read(Document("d", "".join(paragraphs)), [ADA, BO])

    assert [(piece.start, named) for piece, named in found] == [(0, [ADA]), (144, [ADA, BO])]


def test_a_querys_span_goes_to_the_piece_that_holds_it():
    text = f"{'Ada Quill':.<70}\n\nSo Ada Quill said."
    query = Query("ada", "Ada Quill", Kind.PER, document_id="d", span=Span(75, 84))

    assert [named.span for _, (named,) in pieces_to_read(Document("d", text), [query])] == [None, Span(3, 12)]
