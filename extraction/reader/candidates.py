"""The mentions in one window and the features of their pairs, alike in training and in use."""

import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from extraction.reader.labels import Kinds
from extraction.reader.tokens import CASES, LOWER, Pieces, is_pronoun
from extraction.slots import Kind

OUTSIDE, BEGIN, INSIDE = range(3)
_DISTANCES = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 32, 64, 128])
_SENTENCE_GAPS = 4
PAIR_FEATURES = 2 * len(_DISTANCES) + 1 + _SENTENCE_GAPS + 3
_PHRASE_KINDS = {Kind.TITLE, Kind.CHARGE, Kind.CAUSE, Kind.URL, Kind.RELIGION, Kind.IDEOLOGY}
_LOWER_CASE_PHRASE = re.compile(r"((The|This|That|Our|His|Her|Its|An?) )?[a-z' -]+")


class Layer(IntEnum):
    """There are two taggers, so that a name can lie inside a title. Pronouns come from a list."""

    NAME = 0  # Also dates and numbers.
    PHRASE = 1  # Titles, charges, causes, faiths, addresses and "the company".
    PRONOUN = 2


# Phrases are labelled only where they fill a slot, so their tagger is shy.
_LEAST_PROBABILITY = {Layer.NAME: 0.4, Layer.PHRASE: 0.15}


class Candidate(NamedTuple):
    first: int
    last: int
    layer: Layer


def layer_of(words: str, kinds: Kinds) -> Layer:
    if is_pronoun(words):
        return Layer.PRONOUN
    if kinds <= _PHRASE_KINDS or (_LOWER_CASE_PHRASE.fullmatch(words) and not kinds <= {Kind.DATE, Kind.NUMBER}):
        return Layer.PHRASE
    return Layer.NAME


def find_candidates(pieces: Pieces, tags: np.ndarray) -> list[Candidate]:
    """Decode the taggers' probabilities, indexed by piece, layer and tag."""
    words = np.flatnonzero(pieces.begins_word)
    lasts = np.append(words[1:], len(pieces)) - 1
    new_sentence = np.diff(pieces.sentence[words], prepend=-1) != 0
    found = {(i, i): Layer.PRONOUN for i in np.flatnonzero(pieces.pronoun).tolist()}
    for layer, least in _LEAST_PROBABILITY.items():
        outside, begin, inside = tags[words, layer].T
        within = 1 - outside >= least
        continues = within & np.append(False, within[:-1]) & (inside > begin) & ~new_sentence
        closes = within & ~np.append(continues[1:], False)
        for bounds in zip(words[within & ~continues].tolist(), lasts[closes].tolist(), strict=True):
            found.setdefault(bounds, layer)
    return sorted(Candidate(*bounds, layer) for bounds, layer in found.items())


def likeness(pieces: Pieces, bounds: np.ndarray) -> np.ndarray:
    """For each two mentions, return 2 if they are spelt alike, 1 if they share a capitalised word, or else 0."""
    ids = pieces.ids.tolist()
    capitals = np.where(pieces.begins_word & (pieces.shapes % len(CASES) != LOWER), pieces.ids, -1)
    position = np.arange(len(pieces))
    holds = ((bounds[:, :1] <= position) & (position <= bounds[:, 1:]) & (capitals >= 0)).astype(np.float32)
    shared = holds @ (capitals[:, None] == capitals).astype(np.float32) @ holds.T > 0
    spellings: dict[tuple[int, ...], int] = {}
    spelling = np.array([spellings.setdefault(tuple(ids[a : b + 1]), len(spellings)) for a, b in bounds.tolist()])
    return np.where(spelling[:, None] == spelling, 2, shared)


def pair_inputs(pieces: Pieces, bounds: np.ndarray, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return what the pair network takes: mentions as the encoder counts pieces, pairs, and their features."""
    subject, value = bounds[pairs[:, 0]], bounds[pairs[:, 1]]
    distance = np.maximum(value[:, 0] - subject[:, 1], 0) - np.maximum(subject[:, 0] - value[:, 1], 0)
    bucket = np.sign(distance) * _DISTANCES.searchsorted(np.abs(distance), "right") + len(_DISTANCES)
    gap = np.minimum(np.abs(pieces.sentence[subject[:, 0]] - pieces.sentence[value[:, 0]]), _SENTENCE_GAPS - 1)
    alike = likeness(pieces, bounds)[pairs[:, 0], pairs[:, 1]]
    buckets = 2 * len(_DISTANCES) + 1
    return bounds + 1, pairs, np.stack([bucket, buckets + gap, buckets + _SENTENCE_GAPS + alike], axis=1)


def in_one_sentence(pieces: Pieces, bounds: np.ndarray) -> np.ndarray:
    sentence = pieces.sentence[bounds[:, 0]]
    return (sentence[:, None] == sentence) & ~np.eye(len(bounds), dtype=bool)


def possible_antecedents(bounds: np.ndarray, is_name: np.ndarray) -> np.ndarray:
    """A name may refer to an earlier name, and a pronoun or phrase to any name."""
    earlier = bounds[:, 1] < bounds[:, :1]
    return is_name & (earlier | ~is_name[:, None])
