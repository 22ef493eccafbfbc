import math

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.analysis.name_tagger import NameTagger, name_margin
from extraction.analysis.stored import unpack
from extraction.analysis.tuning import tune
from extraction.extractor import Extractor
from extraction.records import Document, Query
from extraction.slots import Kind
from extraction.systems import SYSTEMS

FRAGMENTS = [
    "Marit Olvane",
    " was born in ",
    "Oslo",
    "his wife",
    ", ",
    "(",
    ")",
    "1954",
    "–",
    "\r\n",
    "\n\n",
    "👩‍👩‍👧",
    "<b>",
]
FRAGMENTS += ["co-founder of ", "Holm Inc.", ". ", "\u00a0", '"', "He ", "'s ", "the company ", "Dr.", " and ", "é"]


@pytest.fixture(scope="module")
def extractor():
    return Extractor(SYSTEMS["default"])


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(FRAGMENTS) | st.text(st.characters(codec="utf-8"), max_size=3), max_size=25).map("".join)
)
def test_any_text_is_read_and_every_offset_cuts_its_own_words(parser, extractor, text):
    document = Document("d", text)
    parse = next(parser.parse([document]))

    tokens = [token for sentence in unpack(parse) for token in sentence.tokens]
    assert [text[token.start : token.end] for token in tokens] == [token.text for token in tokens]
    assert "".join(token.text for token in tokens) == "".join(text.split())
    for response in extractor.extract(document, parse, [Query("q", "Marit Olvane", Kind.PER)]):
        evidence, value = response.evidence_span, response.value_span
        assert evidence.start <= value.start < value.end <= evidence.end <= len(text)


def test_a_heading_ends_a_sentence_and_hard_wrapping_does_not(analysed):
    text = "Mayor resigns\nThe council of the northern harbour town met on Tuesday to hear from\nMarit Olvane."

    assert [sentence.span.cut(text)[:13] for sentence in analysed(text).sentences] == ["Mayor resigns", "The council o"]


def test_a_passage_with_no_full_stop_is_cut_into_pieces_and_kept_whole(analysed):
    analysis = analysed("red green " * 600 + "Marit Olvane", people=["Marit Olvane"])

    assert max(len(sentence.tokens) for sentence in analysis.sentences) <= 200
    assert analysis.sentences[-1].mentions[-1].is_queried


def test_stepping_through_the_tagger_finds_the_names_that_spacy_finds(spacy_model):
    nlp = spacy.load(spacy_model, enable=["ner"])
    texts = ["Marit Olvane left the Bank of Norway for New York in May 2010", "Nothing here.", "Oslo"]

    tagged = NameTagger(nlp.get_pipe("ner")).tag([nlp.make_doc(text) for text in texts])

    expected = [[(name.start, name.end, name.label_) for name in nlp(text).ents] for text in texts]
    assert len(expected[0]) >= 3
    assert [[name[:3] for name in names] for names in tagged] == expected


def test_tuning_changes_nothing_that_spacy_finds(spacy_model):
    nlp = spacy.load(spacy_model)
    # "'s" and "May" each stand for two words, and "Oslo" comes with a space after it and without.
    texts = ["Let's see: Marit's daughters founded three companies in Oslo and left Oslo.", "May may go in May.", "é"]

    def found():
        docs = list(nlp.pipe(texts))
        words = [(t.tag_, t.dep_, t.head.i, t.lemma_, t.ent_type_) for doc in docs for t in doc]
        return words, np.concatenate([doc.tensor for doc in docs])

    words, vectors = found()
    tune(nlp)
    nlp.get_pipe("lemmatizer").cache.clear()
    tuned_words, tuned_vectors = found()

    assert tuned_words == words and tuned_vectors == pytest.approx(vectors, abs=1e-4)


def test_ne_margin_is_a_difference_of_log_probabilities():
    # The name has probability 0.8 × 0.9. Its rivals branch off with 0.15 at the first word and 0.8 × 0.1 at the second.
    margin = name_margin([math.log(0.8), math.log(0.9)], [math.log(0.15), math.log(0.1)])

    assert margin == pytest.approx(math.log(0.72) - math.log(0.15), abs=0.005)
