"""Runs spaCy's name tagger one step at a time, to keep the probabilities that it normally throws away."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import log_softmax
from spacy.tokens import Doc

_IMPOSSIBLE = -1e4


class TaggedName(NamedTuple):
    first: int
    stop: int
    label: str
    margin: float


class NameTagger:
    """spaCy's beam search cannot serve: on a greedily trained model its scores are not comparable between readings."""

    def __init__(self, recogniser: Any) -> None:
        self._recogniser = recogniser
        moves = [recogniser.moves.get_class_name(i).partition("-") for i in range(recogniser.moves.n_moves)]
        self._steps = np.array([step for step, _, _ in moves])  # Begin, In, Last, Unit or Out.
        self._labels = np.array([label for _, _, label in moves])
        labelled, continues = self._labels != "", np.isin(self._steps, ("I", "L"))
        self._leaves_open = np.isin(self._steps, ("B", "I"))
        self._starts = (self._steps == "O") | (labelled & ~continues)
        self._may_follow = np.where(
            self._leaves_open[:, None], continues & (self._labels[:, None] == self._labels), self._starts
        )

    def tag(self, sentences: Sequence[Doc]) -> Iterator[list[TaggedName]]:
        if not sentences:
            return
        lengths = np.array([len(sentence) for sentence in sentences])
        moves = np.zeros((len(sentences), lengths.max()), int)
        best, second = np.zeros(moves.shape), np.zeros(moves.shape)
        states = self._recogniser.moves.init_batch(sentences)
        model = self._recogniser.model.predict(sentences)
        for position in range(lengths.max()):
            active = np.flatnonzero(lengths > position)
            stepping = [states[number] for number in active]
            allowed = self._may_follow[moves[active, position - 1]] if position else self._starts
            allowed = allowed & ~(self._leaves_open & (lengths[active, None] == position + 1))
            scores = log_softmax(np.where(allowed, model.predict(stepping), _IMPOSSIBLE), axis=1).astype("float32")
            self._recogniser.transition_states(stepping, scores)
            moves[active, position] = scores.argmax(axis=1)
            second[active, position], best[active, position] = np.partition(scores, -2, axis=1)[:, -2:].T
        model.clear_memory()
        for number, length in enumerate(lengths):
            steps = self._steps[moves[number, :length]]
            firsts, lasts = (np.flatnonzero((steps == end) | (steps == "U")).tolist() for end in "BL")
            yield [
                TaggedName(
                    first,
                    last + 1,
                    str(self._labels[moves[number, first]]),
                    name_margin(best[number, first : last + 1].tolist(), second[number, first : last + 1].tolist()),
                )
                for first, last in zip(firsts, lasts, strict=True)
            ]


def name_margin(chosen: Sequence[float], runner_up: Sequence[float]) -> float:
    """The log probability of a name less that of its likeliest rival, from the log probabilities of each token's tag.

    A rival shares the name's tags up to some token, and takes the second-best tag there.
    """
    rival = max(sum(chosen[:position]) + other for position, other in enumerate(runner_up))
    return round(sum(chosen) - rival, 2)
