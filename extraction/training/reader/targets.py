"""What one window teaches. Only the wiki articles label every name, so much is left open rather than denied."""

from dataclasses import dataclass

import numpy as np

from extraction.reader.candidates import (
    BEGIN,
    INSIDE,
    OUTSIDE,
    Candidate,
    Layer,
    in_one_sentence,
    likeness,
    possible_antecedents,
)
from extraction.reader.labels import COLUMN, RELATIONS, Head, columns
from extraction.reader.tokens import CASES, LOWER
from extraction.slots import NAME_KINDS
from extraction.training.reader.sampling import Example

_MOST_GUESSES = 40
_JOINERS = {"of", "the", "and", "for", "de", "van", "von", "al", "&", "-", ".", ",", "'", "’", "s"}
_FOUNDED_BY, _TOP_MEMBERS = COLUMN[Head.SLOTS, "org:founded_by"], COLUMN[Head.SLOTS, "org:top_members_employees"]


@dataclass
class PairTargets:
    bounds: np.ndarray  # Each mention's first and last piece.
    pairs: np.ndarray
    groups: np.ndarray  # Pairs in one group are judged together, by the best of them.
    truth: np.ndarray  # By group and relation, as is `known`.
    known: np.ndarray
    antecedents: np.ndarray  # By mention and mention, as is `same`: the choices that each one has.
    same: np.ndarray


def allowed_tags(example: Example) -> np.ndarray:
    """Return the tags that the labels do not rule out, by piece, layer and tag."""
    pieces, text = example.pieces, example.text
    only = np.eye(3, dtype=bool)
    allowed = np.tile(only[OUTSIDE], (len(pieces), 2, 1))
    words = [text.text[start:end] for start, end in zip(pieces.starts.tolist(), pieces.ends.tolist(), strict=True)]
    if text.head != Head.SLOTS:
        allowed[:, Layer.PHRASE] = True
    if text.head != Head.WIKI:
        capital = (pieces.shapes % len(CASES) != LOWER) & ~pieces.pronoun
        around = np.pad(capital, 2)
        enclosed = (around[:-4] | around[1:-3]) & (around[3:-1] | around[4:])
        allowed[capital | (enclosed & np.array([word in _JOINERS for word in words])), Layer.NAME] = True
    tagged = sorted((c for c in example.gold.values() if c.layer != Layer.PRONOUN), key=lambda c: c.last - c.first)
    for first, last, layer in tagged:
        if layer == Layer.PHRASE and "of" not in words[first:last]:
            allowed[last, Layer.NAME] = only[OUTSIDE]
        if last + 1 < len(pieces):
            allowed[last + 1, layer, INSIDE] = False
    for first, last, layer in tagged:  # The longest come last, and so win.
        allowed[first, layer] = only[BEGIN]
        allowed[first + 1 : last + 1, layer] = only[INSIDE]
    allowed[~pieces.begins_word] = True
    return allowed


def pair_targets(example: Example, guesses: list[Candidate]) -> PairTargets | None:
    """The taggers' own guesses serve as negatives, wherever they do not clash with a labelled mention."""
    text, gold = example.text, list(example.gold.values())
    extra = [] if text.head == Head.WIKI else [guess for guess in guesses if not any(_clash(guess, g) for g in gold)]
    candidates = gold + extra[:: len(extra) // _MOST_GUESSES + 1]
    if len(candidates) < 2:
        return None
    bounds, layers = np.array(candidates)[:, :2], np.array(candidates)[:, 2]
    labelled = [text.mentions[number] for number in example.gold]
    unlabelled = len(candidates) - len(gold)
    names = [mention.entity for mention in labelled] + [None] * unlabelled
    entity = np.array([names.index(name) if name else number for number, name in enumerate(names)])
    resolved = np.array([name is not None for name in names])
    same = entity[:, None] == entity
    alike = likeness(example.pieces, bounds)

    anaphors = resolved & np.array([mention.kinds <= NAME_KINDS for mention in labelled] + [False] * unlabelled)
    antecedents = possible_antecedents(bounds, layers == Layer.NAME) & anaphors[:, None]
    # An unlabelled "Smith" may or may not be this Smith.
    antecedents &= resolved | ~((same & (layers == Layer.NAME)) @ (alike > 0))

    if text.head == Head.WIKI:
        # Other subjects have no facts; a third of them are enough to teach that.
        related = (anaphors | (entity % 3 == len(example.pieces) % 3))[:, None] & ~same
        node = entity
        place = {n: entity[names.index(m.entity)] for n, m in enumerate(text.mentions) if m.entity in names}
    else:
        related = in_one_sentence(example.pieces, bounds)
        node = np.arange(len(candidates))
        place = {number: position for position, number in enumerate(example.gold)}
    truth, known = _relations(example, place, layers, same | (alike == 2))
    pairs = np.argwhere(related | antecedents)
    if not len(pairs):
        return None
    cells, groups = np.unique(node[pairs[:, 0]] * len(node) + node[pairs[:, 1]], return_inverse=True)
    cell = np.divmod(cells, len(node))
    return PairTargets(bounds, pairs, groups, truth[cell], known[cell] & related[cell][:, None], antecedents, same)


def _clash(guess: Candidate, gold: Candidate) -> bool:
    overlap = guess.first <= gold.last and gold.first <= guess.last
    return overlap and (guess.layer == gold.layer or guess.last == gold.last or guess.layer == Layer.PRONOUN)


def _relations(
    example: Example, place: dict[int, int], layers: np.ndarray, alike: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return which relations hold and which are known, by subject, value and relation."""
    text, head = example.text, example.text.head
    truth, known = np.zeros((2, len(layers), len(layers), len(RELATIONS)), bool)
    known[..., [COLUMN[head, name] for name in text.annotated] or columns(head)] = True
    pronouns = layers == Layer.PRONOUN
    if head == Head.SLOTS:
        known[:, pronouns, _FOUNDED_BY] = False
    for statement in text.statements:
        if statement.subject not in place or statement.value not in place:
            continue
        subject, value, column = place[statement.subject], place[statement.value], COLUMN[head, statement.name]
        truth[subject, value, column] |= statement.required
        known[subject, value, column] = False
        if head == Head.SLOTS:  # A fact is labelled once, however often its sentence names the two.
            known[..., column] &= ~np.outer(alike[subject], alike[value])
            if statement.name == "per:employee_or_member_of" and pronouns[subject]:
                known[value, subject, _TOP_MEMBERS] = False
    if head == Head.KNOWLEDGENET:  # It has the pronoun fillers that the slots lack: "he founded it".
        for ours, theirs in ((_FOUNDED_BY, "FOUNDED_BY"), (_TOP_MEMBERS, "CEO")):
            truth[:, pronouns, ours] = truth[:, pronouns, COLUMN[head, theirs]]
        known[:, pronouns, _FOUNDED_BY] = known[:, pronouns, COLUMN[head, "FOUNDED_BY"]]
    return truth, known | truth
