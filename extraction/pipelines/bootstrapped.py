"""The two pipelines whose patterns are grown from seed facts: token sequences and dependency paths."""

import re
from collections.abc import Iterator, Mapping, Sequence

from extraction.analysis.model import Analysis, Mention
from extraction.analysis.paths import Paths
from extraction.analysis.units import Units, general, mention_unit
from extraction.pipelines.base import Proposal
from extraction.pipelines.companions import enclosing_places, place_slot

LEAST_PRECISION = 0.25
_LONGEST_SEQUENCE = 7
_LONGEST_PATH = 7  # Four edges, and the words between them.
_NOISE = re.compile(r"\( [^()]* \) |(?<= )(?:a|an|the|also|later|then) ")

# For each pattern and slot, how many known pairs bear the pattern out and how many tell against it.
Tallies = Mapping[str, Mapping[str, Sequence[float]]]


def precision(right: float, wrong: float) -> float:
    """Smoothed so that a pattern seen twice is trusted less than one seen often."""
    return right / (right + wrong + 1)


class _GrownPatterns:
    name: str

    def __init__(self, tallies: Tallies) -> None:
        self._tallies = tallies

    @staticmethod
    def pattern(subject: Mention, value: Mention) -> str | None:
        raise NotImplementedError

    def propose(self, analysis: Analysis) -> Iterator[Proposal]:
        for subject, value in analysis.pairs():
            for slot, tally in self._tallies.get(self.pattern(subject, value) or "", {}).items():
                if (score := precision(*tally)) >= LEAST_PRECISION:
                    yield Proposal(subject, place_slot(slot, value.kind), value, score)
                    for other_slot, place in enclosing_places(slot, value):
                        yield Proposal(subject, other_slot, place, score, {f"companion={other_slot}": 1.0})


class BootstrappedTokens(_GrownPatterns):
    name = "bootstrapped-tokens"

    @staticmethod
    def pattern(subject: Mention, value: Mention) -> str | None:
        _, between, _ = subject.sentence.view(Units).around(subject, value)
        kept = _NOISE.sub("", f" {' '.join(map(general, between))} ").split()
        if len(kept) > _LONGEST_SEQUENCE:
            return None
        ends = _ends(subject, value)[:: 1 if subject.first < value.first else -1]
        return " ".join((ends[0], *kept, ends[1]))


class BootstrappedPaths(_GrownPatterns):
    name = "bootstrapped-paths"

    @staticmethod
    def pattern(subject: Mention, value: Mention) -> str | None:
        path = subject.sentence.view(Paths).between(subject, value)
        if not path or len(path) > _LONGEST_PATH:
            return None
        start, end = _ends(subject, value)
        return " ".join((start, *map(general, path), end))


def _ends(subject: Mention, value: Mention) -> tuple[str, str]:
    return f"Q:{subject.kind}", f"V:{general(mention_unit(value))}"
