"""Facts that follow from a proposed fact, on the same evidence."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from extraction.pipelines.base import Proposal
from extraction.slots import NAME_KINDS, SLOTS

# Unlike an inverse, this holds one way only.
_IMPLIED = {"org:top_members_employees": "per:employee_or_member_of"}


def with_consequences(proposals: Iterable[Proposal]) -> Iterator[Proposal]:
    stated = list(proposals)
    yield from stated
    for proposal in stated:
        slot = SLOTS[proposal.slot].inverse or _IMPLIED.get(proposal.slot)
        if slot and proposal.value.kind in NAME_KINDS:
            features = proposal.features | {f"inferred={slot}": 1.0}
            yield replace(proposal, subject=proposal.value, slot=slot, value=proposal.subject, features=features)
