from hypothesis import example, given
from hypothesis import strategies as st

from extraction.text import located_terms, terms


@given(st.text("aZ9._- \n") | st.text(st.characters(codec="ascii")) | st.text())
@example("The U.S.A.'s a.B.c 1.5 " + "X" * 150)
def test_terms_are_the_same_with_and_without_their_offsets(text):
    assert terms(text) == tuple(term for term, _, _ in located_terms(text))
