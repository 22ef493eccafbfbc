"""Hand-written patterns over sequences of tokens."""

from collections.abc import Iterator

from extraction.analysis.model import Analysis
from extraction.analysis.units import Units, mention_unit
from extraction.pipelines.base import Proposal
from extraction.pipelines.companions import enclosing_places, rest_of_list
from extraction.pipelines.pattern_language import read_patterns, spaced

_WIDEST = 40  # Units between subject and value.
_CONTEXT = 12  # Units outside them.


class TokenPatterns:
    name = "token-patterns"

    def __init__(self) -> None:
        self._patterns = read_patterns("tokens.txt")

    def propose(self, analysis: Analysis) -> Iterator[Proposal]:
        for subject, value in analysis.pairs():
            patterns = self._patterns.get((subject.kind, value.kind), ())
            before, between, after = subject.sentence.view(Units).around(subject, value)
            if not patterns or len(between) > _WIDEST:
                continue
            context = (
                spaced(before[-_CONTEXT:]),
                spaced(between),
                spaced(after[:_CONTEXT]),
                spaced([mention_unit(value)]),
            )
            value_first = value.first < subject.first
            for pattern in patterns:
                if pattern.value_first == value_first and pattern.matches(*context):
                    features = {f"pattern={pattern.source}": 1.0}
                    yield Proposal(subject, pattern.slot, value, features=features)
                    others = [*enclosing_places(pattern.slot, value)]
                    others += [] if value_first else rest_of_list(pattern.slot, value)
                    for slot, other in others:
                        yield Proposal(subject, slot, other, features=features | {f"companion={slot}": 1.0})
