from random import Random

import numpy as np
import pytest

from extraction.reader.candidates import BEGIN, INSIDE, OUTSIDE, Candidate, Layer
from extraction.reader.labels import COLUMN, Head
from extraction.reader.tokens import Splitter
from extraction.records import Span
from extraction.training.reader.corpora import training_texts
from extraction.training.reader.sampling import Example, batches, swap_words
from extraction.training.reader.targets import allowed_tags, pair_targets


@pytest.fixture
def examples(data, tokenizer):
    found = {}
    for text in training_texts(data):
        pieces = Splitter(tokenizer).split(text.text, text.sentences)
        gold = {number: Candidate(*pieces.covering(m.span), m.layer) for number, m in enumerate(text.mentions)}
        found[text.head] = Example(text, pieces, gold)
    return found


def locate(example, words):
    start = example.text.text.index(words)
    return example.pieces.covering(Span(start, start + len(words)))


def lesson(example, subject, name, value, head=Head.SLOTS):
    """Return True or False for what is taught about a pair, or None if nothing is."""
    guesses = [Candidate(*locate(example, words), Layer.NAME) for words in (subject, value)]
    target = pair_targets(example, guesses)
    wanted = [target.bounds.tolist().index([guess.first, guess.last]) for guess in guesses]
    cell = target.groups[(target.pairs == wanted).all(1)], COLUMN[head, name]
    return bool(target.truth[cell]) if target.known[cell].any() else None


def test_held_back_documents_and_passages_taken_from_them_are_not_trained_on(data):
    assert [text.id for text in training_texts(data)] == ["WEB_1", "WIKI_1", "1:0"]


@pytest.mark.parametrize(
    ("subject", "slot", "value", "taught"),
    [
        ("Ida Brandt", "per:title", "painter", True),
        ("Ida Brandt", "per:city_of_birth", "Bremen", False),
        ("Ida Brandt", "per:cities_of_residence", "Bremen", None),  # Doubtful.
        ("Tom Reyes", "per:spouse", "She", True),  # The inverse.
        ("She", "per:spouse", "Kofi Annan", False),  # A mention that the tagger guessed.
        ("Ida Brandt", "per:spouse", "Tom Reyes", None),  # Across sentences.
    ],
)
def test_what_a_slots_document_teaches(examples, subject, slot, value, taught):
    assert lesson(examples[Head.SLOTS], subject, slot, value) is taught


def test_a_passage_teaches_only_its_annotated_properties_and_pronoun_fillers(examples):
    passage = examples[Head.KNOWLEDGENET]
    assert lesson(passage, "Norvik Steel", "FOUNDED_BY", "he", Head.KNOWLEDGENET) is True
    assert lesson(passage, "Norvik Steel", "DATE_FOUNDED", "1994", Head.KNOWLEDGENET) is None
    assert lesson(passage, "Norvik Steel", "org:founded_by", "he") is True


def test_a_wiki_fact_is_judged_once_over_all_its_mention_pairs(examples):
    target = pair_targets(examples[Head.WIKI], [])
    (group,) = np.flatnonzero(target.truth[:, COLUMN[Head.WIKI, "per:origin"]])
    assert target.pairs[target.groups == group].tolist() == [[0, 2], [1, 2]]


@pytest.mark.parametrize(
    ("head", "word", "tags"),
    [
        (Head.SLOTS, "Ida", [BEGIN]),
        (Head.SLOTS, "married", [OUTSIDE]),
        (Head.SLOTS, "Kofi", [OUTSIDE, BEGIN, INSIDE]),
        (Head.WIKI, "Kofi", [OUTSIDE]),
    ],
)
def test_an_unlabelled_name_is_denied_only_where_labels_are_complete(examples, head, word, tags):
    first, _ = locate(examples[head], word)
    assert np.flatnonzero(allowed_tags(examples[head])[first, Layer.NAME]).tolist() == tags


def test_swapped_names_keep_their_labels(examples):
    text = swap_words(examples[Head.WIKI].text, {"Brandt": "Li", "Reyes": "Featherstone"})
    assert [m.span.cut(text.text) for m in text.mentions] == ["Ida Li", "Li", "German", "Tom Featherstone"]
    assert text.sentences[-1].cut(text.text) == "Li is German."


def test_the_seed_decides_the_batches(data, tokenizer):
    texts, splitter = list(training_texts(data)) * 10, Splitter(tokenizer)
    first, again, other = (
        [e.text.text for b in batches(texts, splitter, Random(seed)) for e in b] for seed in (1, 1, 2)
    )
    assert first == again != other
