"""Passage retrieval: sentences ranked by how they mention the target (section 2.2)."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from extraction.analysis.model import Analysis, Entity, Form, Mention, Sentence
from extraction.text import terms


class Rank(IntEnum):
    LINKED = 1  # A pronoun or "the company". Only the paper's proposed next step reads these.
    CANDIDATE_TARGET = 2  # Another form of the name, such as the surname.
    TARGET = 3  # The name as the query gives it.


@dataclass(frozen=True)
class Passage:
    """A sentence, with its mentions of one target."""

    targets: list[Mention]
    rank: Rank
    follows_target: bool  # Whether the previous sentence mentions the target too.

    @property
    def sentence(self) -> Sentence:
        return self.targets[0].sentence

    def pair_with_target(self, value: Mention) -> Mention | None:
        """The nearest mention of the target that is not the value itself."""
        apart = (target for target in self.targets if target.stop <= value.first or value.stop <= target.first)
        return min(apart, key=lambda t: max(t.first - value.stop, value.first - t.stop), default=None)


def ranked_passages(analysis: Analysis, lowest: Rank) -> list[Passage]:
    """The sentences that mention a query's entity at least this clearly, best first."""
    passages = (passage for entity in analysis.entities if entity.queries for passage in _passages(entity, lowest))
    return sorted(passages, key=lambda passage: -passage.rank)


def named_values(sentence: Sentence) -> list[Mention]:
    return [mention for mention in sentence.mentions if mention.form == Form.NAME]


def _passages(entity: Entity, lowest: Rank) -> Iterator[Passage]:
    asked = {terms(name) for query in entity.queries for name in (query.name, *query.aliases)}
    by_sentence: dict[int, dict[Mention, Rank]] = {}
    for mention in entity.mentions:
        named = Rank.TARGET if terms(mention.text) in asked else Rank.CANDIDATE_TARGET
        rank = named if mention.form == Form.NAME else Rank.LINKED
        if rank >= lowest:
            by_sentence.setdefault(mention.sentence.index, {})[mention] = rank
    for index, ranks in by_sentence.items():
        yield Passage(list(ranks), max(ranks.values()), index - 1 in by_sentence)
