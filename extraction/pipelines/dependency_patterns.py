"""Hand-written patterns over dependency paths."""

from collections.abc import Iterator

from extraction.analysis.model import Analysis
from extraction.analysis.paths import Paths
from extraction.analysis.units import mention_unit
from extraction.pipelines.base import Proposal
from extraction.pipelines.companions import enclosing_places
from extraction.pipelines.pattern_language import read_patterns, spaced


class DependencyPatterns:
    name = "dependency-patterns"

    def __init__(self) -> None:
        self._patterns = read_patterns("dependencies.txt")

    def propose(self, analysis: Analysis) -> Iterator[Proposal]:
        for subject, value in analysis.pairs():
            patterns = self._patterns.get((subject.kind, value.kind))
            if not patterns or not (path := subject.sentence.view(Paths).between(subject, value)):
                continue
            context = "", spaced(path), "", spaced([mention_unit(value)])
            for pattern in patterns:
                if pattern.matches(*context):
                    features = {f"pattern={pattern.source}": 1.0}
                    yield Proposal(subject, pattern.slot, value, features=features)
                    for slot, place in enclosing_places(pattern.slot, value):
                        yield Proposal(subject, slot, place, features=features | {f"companion={slot}": 1.0})
