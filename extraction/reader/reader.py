"""The neural reader: mentions, what they refer to, and the relations between them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit, softmax

from extraction.reader.candidates import (
    OUTSIDE,
    Layer,
    find_candidates,
    in_one_sentence,
    layer_of,
    possible_antecedents,
)
from extraction.reader.labels import KINDS, RELATIONS, SAME_ENTITY, Head, columns
from extraction.reader.model import Encoded, Model
from extraction.reader.reading import Link, Mention, Reading, Relation
from extraction.reader.tokens import windows
from extraction.records import Span
from extraction.slots import NAME_KINDS
from extraction.words import DATA

SHIPPED = Path(str(DATA / "reader"))
WINDOW, OVERLAP = 384, 64  # In word pieces.
FLOOR = 0.02  # Less probable links and relations are left out.
_ENTITY_COLUMNS = [KINDS.index(kind) for kind in sorted(NAME_KINDS)]


class Reader:
    """It starts no thread, so it can be loaded before a fork."""

    def __init__(self, folder: Path | str = SHIPPED) -> None:
        self._model = Model(Path(folder))

    def read(
        self,
        text: str,
        sentences: Sequence[Span],
        hints: Iterable[Span] = (),
        heads: Collection[Head] = (Head.SLOTS, Head.WIKI),
    ) -> Reading:
        """Read these sentences of the text. `hints` are mentions to score besides those that the reader finds."""
        pieces = self._model.splitter.split(text, sentences)
        hinted = {span: bounds for span in sorted(set(hints)) if (bounds := pieces.covering(span))}
        hint_spans, hint_bounds = list(hinted), np.array(list(hinted.values()), np.int64).reshape(-1, 2)
        tags = np.empty((len(pieces), 2, 3), np.float32)
        mentions: dict[Span, Mention] = {}
        links: list[Link] = []
        relations: list[Relation] = []
        done = 0
        for part in windows(pieces, WINDOW, OVERLAP):
            # What two windows share is decided by the first, which saw more of what came before.
            seen = done - part.start
            encoded = self._model.encode(pieces[part])
            tags[done : part.stop] = encoded.tags[seen:]
            done = part.stop
            inside = np.flatnonzero((hint_bounds[:, 0] >= part.start) & (hint_bounds[:, 1] < part.stop))
            given = {hint_spans[i]: tuple((hint_bounds[i] - part.start).tolist()) for i in inside}
            window = _Window(text, encoded._replace(tags=tags[part]), given, seen)
            for mention in window.mentions:
                mentions.setdefault(mention.span, mention)
            window_links, window_relations = window.score(self._model, heads)
            links += window_links
            relations += window_relations
        return Reading([mentions[span] for span in sorted(mentions)], sorted(links), sorted(relations))


class _Window:
    """One window's mentions. Its first `seen` pieces were also in the window before."""

    def __init__(self, text: str, encoded: Encoded, hints: dict[Span, tuple[int, ...]], seen: int) -> None:
        pieces = encoded.pieces
        layers = {(first, last): layer for first, last, layer in find_candidates(pieces, encoded.tags)}
        taken = set(hints.values())
        located = sorted(({pieces.span(*bounds): bounds for bounds in layers if bounds not in taken} | hints).items())
        self.encoded = encoded
        self.bounds = np.array([bounds for _, bounds in located], np.int64).reshape(-1, 2)
        kinds = softmax(encoded.kinds[self.bounds].sum(1), axis=1)
        marked = 1 - encoded.tags[..., OUTSIDE]
        self.mentions = []
        for (span, (first, last)), best, odds in zip(located, kinds.argmax(1), kinds.max(1).tolist(), strict=True):
            layer = (
                layers[first, last] if (first, last) in layers else layer_of(span.cut(text), frozenset({KINDS[best]}))
            )
            probability = (
                1.0 if layer == Layer.PRONOUN else _mean_of_words(marked[:, layer], pieces.begins_word, first, last)
            )
            self.mentions.append(Mention(span, KINDS[best], probability, odds, layer))
        self.is_name = np.array([mention.layer == Layer.NAME for mention in self.mentions], bool)
        self.is_new = self.bounds[:, 1] >= seen
        self.may_be_entity = kinds[:, _ENTITY_COLUMNS].sum(1) >= FLOOR

    def score(self, model: Model, heads: Collection[Head]) -> tuple[list[Link], list[Relation]]:
        fresh = self.may_be_entity[:, None] & (self.is_new[:, None] | self.is_new)
        names = self.is_name[:, None] & self.is_name & ~np.eye(len(self.bounds), dtype=bool)
        near = in_one_sentence(self.encoded.pieces, self.bounds)
        wanted = {head: fresh & (names if head == Head.WIKI else near) for head in heads}
        antecedents = possible_antecedents(self.bounds, self.is_name & self.may_be_entity)
        antecedents &= (self.may_be_entity & self.is_new)[:, None]
        pairs = np.argwhere(np.logical_or.reduce([antecedents, *wanted.values()]))
        if not len(pairs):
            return [], []
        logits = model.score(self.encoded, self.bounds, pairs)
        relations = []
        for head, table in wanted.items():
            rows = table[tuple(pairs.T)]
            relations += self._relations(pairs[rows], logits[rows], columns(head))
        return list(self._links(pairs, logits[:, SAME_ENTITY], antecedents)), relations

    def _relations(self, pairs: np.ndarray, logits: np.ndarray, outputs: list[int]) -> Iterator[Relation]:
        probabilities = expit(logits[:, outputs])
        for row, column in np.argwhere(probabilities >= FLOOR).tolist():
            subject, value = (self.mentions[i].span for i in pairs[row])
            head, slot = RELATIONS[outputs[column]]
            yield Relation(subject, value, slot, head, float(probabilities[row, column]))

    def _links(self, pairs: np.ndarray, logits: np.ndarray, antecedents: np.ndarray) -> Iterator[Link]:
        table = np.zeros(antecedents.shape)
        table[tuple(pairs.T)] = logits
        nobody = np.zeros(len(table))
        probabilities = softmax(np.column_stack([np.where(antecedents, table, -np.inf), nobody]), axis=1)[:, :-1]
        for mention, name in np.argwhere(probabilities >= FLOOR).tolist():
            yield Link(self.mentions[mention].span, self.mentions[name].span, float(probabilities[mention, name]))


def _mean_of_words(values: np.ndarray, begins_word: np.ndarray, first: int, last: int) -> float:
    """Only a word's first piece is tagged."""
    chosen = values[first : last + 1][begins_word[first : last + 1]].tolist()
    return sum(chosen) / max(len(chosen), 1)
