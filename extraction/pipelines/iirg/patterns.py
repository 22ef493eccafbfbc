"""IIRG3: patterns generated from training sentences, matched on the top-ranked passages."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from extraction.analysis.model import Analysis, Form, Mention, Token
from extraction.pipelines.base import Proposal
from extraction.pipelines.iirg.naive_bayes import Data
from extraction.pipelines.iirg.passages import Rank, named_values, ranked_passages
from extraction.slots import SLOTS

_DROPPED_TAGS = ("IN", "TO", "DT", "RB", "JJ", "RP", "MD", "W", "PRP", ",", "``", "''", "HYPH")


def pattern_of(target: Mention, value: Mention) -> str:
    """Generalise the words between the two, so that "was born in" and "was born on" both give `VB:bear`."""
    left, right = sorted((target, value), key=lambda mention: mention.first)
    sentence = left.sentence
    starting = {mention.first: mention for mention in sentence.mentions if mention.form == Form.NAME}
    between, index = [], left.stop
    while index < right.first:
        mention = starting.get(index)
        between.append(f"<{mention.kind}>" if mention else _generalised(sentence.tokens[index]))
        index = mention.stop if mention else index + 1
    ends = ["<target-entity>", "<slot-value>"] if left is target else ["<slot-value>", "<target-entity>"]
    return " ".join([ends[0], *filter(None, between), ends[1]])


def _generalised(token: Token) -> str:
    if token.dep in ("aux", "auxpass") or token.tag.startswith(_DROPPED_TAGS):
        return ""
    return f"{token.tag[:2]}:{token.lemma}" if token.tag.startswith(("VB", "NN")) else token.lemma


class ExpectedTypes:
    """Which slots expect a value of each type."""

    def __init__(self, type_of_slot: Mapping[str, str]) -> None:
        self._slots = defaultdict(list)
        for slot, kind in type_of_slot.items():
            self._slots[SLOTS[slot].entity_type, kind].append(slot)

    def slots(self, target: Mention, value: Mention) -> Sequence[str]:
        return self._slots.get((target.kind, value.kind), ())


class GeneratedPatterns:
    """Voting then merges values a Levenshtein edit apart, and ranks them by frequency."""

    name = "iirg3"

    def __init__(self, data: Data) -> None:
        self._expected = ExpectedTypes(data["expected_types"])
        self._patterns = {slot: set(patterns) for slot, patterns in data["patterns"].items()}

    def propose(self, analysis: Analysis) -> Iterator[Proposal]:
        for passage in ranked_passages(analysis, Rank.TARGET):
            for value in named_values(passage.sentence):
                if (target := passage.pair_with_target(value)) and (slots := self._expected.slots(target, value)):
                    pattern = pattern_of(target, value)
                    yield from (Proposal(target, s, value) for s in slots if pattern in self._patterns.get(s, ()))
