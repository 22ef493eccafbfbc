import pytest

from extraction.analysis.model import mention_of
from extraction.pipelines.iirg.attributes import Window, value_attributes, window_attributes
from extraction.pipelines.iirg.expressions import matched_values
from extraction.pipelines.iirg.passages import Rank, ranked_passages
from extraction.records import Span
from extraction.slots import Kind

LEHMAN = (
    "Lehman Brothers said it would absorb charges and costs totaling 52 million dollars as a result of it "
    "closing down the mortgage subsidiary, BNC Mortgage LLC."
)


def marked(analysis, words):
    text = analysis.document.text
    start = text.index(words)
    sentence = analysis.sentence_at(start)
    return mention_of(text, sentence, *sentence.covering(Span(start, start + len(words))), Kind.ORG, "test")


def test_the_attributes_of_table_1(read):
    value = marked(read(LEHMAN, "Lehman Brothers", Kind.ORG), "BNC Mortgage LLC")
    assert value_attributes(value, Window("lemma", 2, 2)) == {
        "value:lemma:before_2": "subsidiary",
        "value:lemma:before_1": ",",
        "value:lemma:after_1": ".",
        "value:lemma:after_2": "END",
        "length": 3,
        "position": pytest.approx((24 + 26) / 2 / 28),
    }


@pytest.mark.parametrize(
    ("window", "tokens"),
    [
        (Window("lemma", 3, 2), ["START", "hugo", "chavez", "in", "caracas"]),
        (Window("NER", 1, 2), ["PERSON", "O", "GPE"]),
        (Window("POS", 1, 4), ["NNP", "IN", "NNP", ".", "END"]),
        (Window("lemma", 0, 0), []),
    ],
)
def test_a_window_stays_inside_its_sentence(read, window, tokens):
    analysis = read("It rained. Hugo Chavez lived in Caracas. It was hot.", "Hugo Chavez")
    assert list(window_attributes(marked(analysis, "lived"), window).values()) == tokens


def test_passages_with_the_target_outrank_those_with_part_of_its_name(read):
    analysis = read("He was tired. Chavez spoke. It rained. Hugo Chavez left. He slept.", "Hugo Chavez")
    passages = ranked_passages(analysis, Rank.CANDIDATE_TARGET)
    assert [(p.sentence.span.cut(analysis.document.text), p.rank) for p in passages] == [
        ("Hugo Chavez left.", Rank.TARGET),
        ("Chavez spoke.", Rank.CANDIDATE_TARGET),
    ]


def test_a_passage_knows_whether_the_previous_sentence_names_the_target(read):
    analysis = read("Hugo Chavez spoke. Chavez left. It rained. Chavez slept.", "Hugo Chavez")
    passages = ranked_passages(analysis, Rank.CANDIDATE_TARGET)
    assert {p.sentence.index: p.follows_target for p in passages} == {0: False, 1: True, 3: False}


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Smith died on Monday of a heart attack at home.", [(Kind.CAUSE, "heart attack")]),
        ("Smith died from complications of pneumonia.", [(Kind.CAUSE, "pneumonia")]),
        ("Smith was charged with money laundering in May.", [(Kind.CHARGE, "money laundering")]),
        ("Smith pleaded guilty to fraud, and wept.", [(Kind.CHARGE, "fraud")]),
        ("Smith wrote for www.example.org.", [(Kind.URL, "www.example.org")]),
        ("Smith wrote (see https://example.org/news), twice.", [(Kind.URL, "https://example.org/news")]),
        ("Smith wrote from smith@example.org about a heart attack.", []),
    ],
)
def test_regular_expressions_find_causes_charges_and_websites(read, text, found):
    (sentence,) = read(text, "Smith").sentences
    assert [(value.kind, value.text) for value in matched_values(text, sentence)] == found
