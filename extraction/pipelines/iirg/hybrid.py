"""The additional run (section 4), with a classifier for each slot, and the next step that section 5 proposes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from extraction.analysis.model import Analysis, Mention
from extraction.pipelines.base import Proposal
from extraction.pipelines.iirg.attributes import Attributes, Window, value_attributes, window_attributes
from extraction.pipelines.iirg.expressions import EXPRESSION_KINDS, matched_values
from extraction.pipelines.iirg.naive_bayes import Data, NaiveBayes
from extraction.pipelines.iirg.passages import Rank, named_values, ranked_passages
from extraction.pipelines.iirg.patterns import ExpectedTypes, pattern_of

LIKELY = 0.5
_TARGET_WINDOW = Window("lemma", 2, 2)


class Candidate(NamedTuple):
    target: Mention
    value: Mention
    follows_target: bool


class Hybrid:
    name = "iirg-hybrid"
    lowest_rank = Rank.CANDIDATE_TARGET

    def __init__(self, data: Data) -> None:
        self._expected = ExpectedTypes(data["expected_types"])
        self._classifiers = {
            slot: (Window(*model["window"]), NaiveBayes(model["classifier"])) for slot, model in data["slots"].items()
        }

    @classmethod
    def candidates(cls, analysis: Analysis) -> Iterator[Candidate]:
        for passage in ranked_passages(analysis, cls.lowest_rank):
            tagged = (value for value in named_values(passage.sentence) if value.kind not in EXPRESSION_KINDS)
            for value in (*tagged, *matched_values(analysis.document.text, passage.sentence)):
                if target := passage.pair_with_target(value):
                    yield Candidate(target, value, passage.follows_target)

    @classmethod
    def attributes(cls, candidate: Candidate, *windows: Window) -> Attributes:
        return value_attributes(candidate.value, *windows) | {"follows_target": str(candidate.follows_target)}

    def slots(self, candidate: Candidate) -> list[str]:
        return [slot for slot in self._expected.slots(candidate.target, candidate.value) if slot in self._classifiers]

    def propose(self, analysis: Analysis) -> Iterator[Proposal]:
        by_slot = defaultdict(list)
        for candidate in self.candidates(analysis):
            for slot in self.slots(candidate):
                by_slot[slot].append(candidate)
        for slot, candidates in by_slot.items():
            window, classifier = self._classifiers[slot]
            probabilities = classifier.probabilities([self.attributes(candidate, window) for candidate in candidates])
            for candidate, correct in zip(candidates, probabilities[:, classifier.classes.index(True)], strict=True):
                if correct >= LIKELY:
                    yield Proposal(candidate.target, slot, candidate.value, float(correct))


class NarrowedHybrid(Hybrid):
    """Classifies only what a generated pattern matches, and also looks around the target "or a linked entity"."""

    name = "iirg-hybrid-narrowed"
    lowest_rank = Rank.LINKED

    def __init__(self, data: Data) -> None:
        super().__init__(data)
        self._patterns = {slot: set(patterns) for slot, patterns in data["patterns"].items()}

    @classmethod
    def attributes(cls, candidate: Candidate, *windows: Window) -> Attributes:
        return super().attributes(candidate, *windows) | window_attributes(candidate.target, _TARGET_WINDOW, "target")

    def slots(self, candidate: Candidate) -> list[str]:
        pattern = pattern_of(candidate.target, candidate.value)
        return [slot for slot in super().slots(candidate) if pattern in self._patterns.get(slot, ())]
