"""The interface that every pipeline has."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from extraction.analysis.model import Analysis, Mention
from extraction.records import Features


@dataclass(frozen=True)
class Proposal:
    """A claim that one mention fills a slot of the entity behind another mention in the same sentence."""

    subject: Mention
    slot: str
    value: Mention
    score: float = 1.0
    features: Features = field(default_factory=dict)  # What only this pipeline knows, for the confidence model.


class Pipeline(Protocol):
    """A pipeline proposes. Linking to queries, validation, features and scoring happen after it."""

    name: str  # Stored with responses and in model weights: keep it stable.

    def propose(self, analysis: Analysis) -> Iterable[Proposal]: ...
