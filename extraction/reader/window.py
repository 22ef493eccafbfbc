"""Reading one window: its mentions, and the links and relations between them."""

import re
from collections.abc import Collection, Iterator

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
from extraction.reader.reading import Link, Mention, Relation
from extraction.records import Span
from extraction.slots import NAME_KINDS, Kind
from extraction.words import words

FLOOR = 0.02  # Less probable links and relations are left out.
_ENTITY_COLUMNS = [KINDS.index(kind) for kind in sorted(NAME_KINDS)]
_JOINERS = ("of", "for", "and", "the", "at", "in", "to")
_CORE = re.compile(rf"""(["“]?\w.*?)(?:\s(?:{"|".join(_JOINERS)})\b|[\s,;:'’(&-])*$""", re.DOTALL)


class Window:
    """One window's mentions. Its first `seen` pieces were also in the window before."""

    def __init__(self, text: str, encoded: Encoded, hints: dict[Span, tuple[int, ...]], seen: int) -> None:
        pieces = encoded.pieces
        layers = {
            bounds: layer
            for first, last, layer in find_candidates(pieces, encoded.tags)
            if (span := trimmed(text, pieces.span(first, last))) and (bounds := pieces.covering(span))
        }
        taken = set(hints.values())
        located = sorted(({pieces.span(*bounds): bounds for bounds in layers if bounds not in taken} | hints).items())
        self.encoded = encoded
        self.bounds = np.array([bounds for _, bounds in located], np.int64).reshape(-1, 2)
        kinds = softmax(encoded.kinds[self.bounds].sum(1), axis=1)
        # The training sets have so few of these that the network takes many for titles.
        kinds[[_means_organisation(span.cut(text)) for span, _ in located]] = [kind == Kind.ORG for kind in KINDS]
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
        relations: list[Relation] = []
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


def trimmed(text: str, span: Span) -> Span | None:
    """Drop the loose ends that a tagger leaves where it is unsure whether a mention goes on: "Queen consort of"."""
    match = _CORE.search(text, span.start, span.end)
    return Span(*match.span(1)) if match and match[1] not in _JOINERS else None


def _means_organisation(phrase: str) -> bool:
    return phrase[:4] in ("The ", "the ") and phrase[4:] in words("organisation_noun")


def _mean_of_words(values: np.ndarray, begins_word: np.ndarray, first: int, last: int) -> float:
    """Only a word's first piece is tagged."""
    chosen = values[first : last + 1][begins_word[first : last + 1]].tolist()
    return sum(chosen) / max(len(chosen), 1)
