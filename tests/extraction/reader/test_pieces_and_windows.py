from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.reader.candidates import BEGIN, INSIDE, OUTSIDE, Layer, find_candidates, likeness
from extraction.reader.model import TOKENIZER_FILE
from extraction.reader.reader import SHIPPED
from extraction.reader.tokens import Splitter, windows
from extraction.records import Span


@pytest.fixture(scope="module")
def splitter():
    return Splitter((SHIPPED / TOKENIZER_FILE).read_text("utf-8"))


def split(splitter, *sentences):
    text = " ".join(sentences)
    edges = list(accumulate((len(sentence) + 1 for sentence in sentences), initial=0))
    return text, splitter.split(text, [Span(start, end - 1) for start, end in pairwise(edges)])


def test_offsets_count_code_points(splitter):
    text, pieces = split(splitter, "😀 Zoe\u0308 Ødegård\u200b met 李明.")
    words = [pieces.span(i, i).cut(text) for i in np.flatnonzero(pieces.begins_word)]
    assert words == ["😀", "Zoe\u0308", "Ødegård", "met", "李明", "."]


def test_acronyms_are_not_pronouns(splitter):
    text, pieces = split(splitter, "He told us that I left the US and the WHO.")
    assert [pieces.span(i, i).cut(text) for i in np.flatnonzero(pieces.pronoun)] == ["He", "us", "I"]


def test_the_encoders_own_markers_are_ordinary_text(splitter):
    _, pieces = split(splitter, "[CLS] [SEP] [PAD]")
    markers = splitter.inputs(pieces)[0, [0, -1]]
    assert not {0, *markers} & set(pieces.ids)


@given(lengths=st.lists(st.integers(0, 50), max_size=20), size=st.integers(8, 40), overlap=st.integers(0, 7))
def test_windows_cover_everything_and_cut_no_sentence_that_fits(splitter, lengths, size, overlap):
    _, pieces = split(splitter, *("a " * length for length in lengths))
    parts = list(windows(pieces, size, overlap))
    assert {i for part in parts for i in range(part.start, part.stop)} == set(range(sum(lengths)))
    assert all(0 < part.stop - part.start <= size for part in parts)
    assert all(a.stop - overlap <= b.start <= a.stop < b.stop for a, b in pairwise(parts))
    for start, stop in pairwise(accumulate(lengths, initial=0)):
        if 0 < stop - start <= size:
            assert any(part.start <= start and stop <= part.stop for part in parts)


def test_a_window_repeats_the_last_sentence_of_the_one_before(splitter):
    _, pieces = split(splitter, *["a a a a"] * 5)
    assert list(windows(pieces, 12, 5)) == [slice(0, 12), slice(8, 20)]


def test_a_name_may_lie_in_a_title_but_never_crosses_sentences(splitter):
    text, pieces = split(splitter, "he is King of Spain", "Madrid")
    names = [OUTSIDE, OUTSIDE, OUTSIDE, OUTSIDE, BEGIN, INSIDE]
    phrases = [OUTSIDE, OUTSIDE, BEGIN, INSIDE, INSIDE, OUTSIDE]
    found = find_candidates(pieces, np.eye(3)[np.array([names, phrases]).T])
    assert [(pieces.span(first, last).cut(text), layer) for first, last, layer in found] == [
        ("he", Layer.PRONOUN),
        ("King of Spain", Layer.PHRASE),
        ("Spain", Layer.NAME),
        ("Madrid", Layer.NAME),
    ]


def test_mentions_are_alike_by_their_capitalised_words(splitter):
    _, pieces = split(splitter, "Bank of Spain Spain Bank of Spain King of France")
    assert likeness(pieces, np.array([[0, 2], [3, 3], [4, 6], [7, 9]]))[0].tolist() == [2, 1, 2, 0]
