"""Facts that follow from proposed facts, on evidence that the same passage gives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import permutations

from extraction.analysis.model import Analysis, Entity, Mention
from extraction.pipelines.base import Proposal
from extraction.pipelines.companions import enclosing_places, is_place_slot
from extraction.records import NEARBY
from extraction.slots import NAME_KINDS, SLOTS, Kind

# Unlike an inverse, this holds one way only.
_IMPLIED = {"org:top_members_employees": "per:employee_or_member_of"}
_FIRM = 0.5  # Two doubtful facts are not worth combining.


def with_consequences(proposals: Iterable[Proposal], analysis: Analysis) -> list[Proposal]:
    stated = list(proposals)
    known = [*stated, *_reversed(stated)]
    firm = [proposal for proposal in known if proposal.score >= _FIRM]
    return [
        *known,
        *_alike(firm, "per:children", "per:siblings"),
        *_alike(firm, "per:parents", "per:spouse"),
        *_wider_places(firm, analysis),
    ]


def _follows(premise: Proposal, subject: Mention, slot: str, value: Mention, rule: str) -> Proposal:
    features = premise.features | {f"inferred={slot}|{rule}": 1.0}
    return replace(premise, subject=subject, slot=slot, value=value, features=features)


def _reversed(proposals: list[Proposal]) -> Iterator[Proposal]:
    for proposal in proposals:
        slot = SLOTS[proposal.slot].inverse or _IMPLIED.get(proposal.slot)
        if slot and proposal.value.kind in NAME_KINDS:
            yield _follows(proposal, proposal.value, slot, proposal.subject, "the other way round")


def _alike(proposals: list[Proposal], shared: str, slot: str) -> Iterator[Proposal]:
    """Children of one parent are siblings, and parents of one child are often spouses."""
    families: dict[Entity | None, dict[Entity | None, Proposal]] = defaultdict(dict)
    for proposal in proposals:
        if proposal.slot == shared:
            families[proposal.subject.entity].setdefault(proposal.value.entity, proposal)
    for relatives in families.values():
        for one, other in permutations(relatives.values(), 2):
            if one.value.is_queried and one.value.distance(other.value)[0] <= NEARBY:
                weaker = min(one, other, key=lambda proposal: proposal.score)
                yield _follows(weaker, one.value, slot, other.value, "a relative in common")


def _wider_places(proposals: list[Proposal], analysis: Analysis) -> Iterator[Proposal]:
    """Someone born in Duluth was born in Minnesota, if the passage has "Duluth, Minnesota"."""
    for proposal in proposals:
        if is_place_slot(proposal.slot) and proposal.value.kind != Kind.COUNTRY and proposal.subject.is_queried:
            index = proposal.subject.sentence.index
            for sentence in analysis.sentences[max(index - NEARBY, 0) : index + NEARBY + 1]:
                for mention in (mention for mention in sentence.mentions if mention.text == proposal.value.text):
                    for slot, place in enclosing_places(proposal.slot, mention):
                        yield _follows(proposal, proposal.subject, slot, place, "wider place")
