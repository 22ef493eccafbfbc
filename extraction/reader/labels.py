"""What the network's outputs mean. Changing an order here needs new weights."""

from enum import StrEnum

from extraction.slots import SLOTS, Kind


class Head(StrEnum):
    """One group of relation outputs for each training set, since their conventions differ."""

    SLOTS = "slots"  # The 41 slots, stated within one sentence.
    WIKI = "wiki"  # Re-DocRED: names anywhere in a window, with a place's level left open.
    KNOWLEDGENET = "knowledgenet"  # Trained only on sentences chosen for a property, so unsafe on other text.


_NAMES = {
    Head.SLOTS: sorted(SLOTS),
    Head.WIKI: [
        *("org:date_dissolved", "org:date_founded", "org:founded_by", "org:parents", "org:place_of_headquarters"),
        *("org:subsidiaries", "per:children", "per:date_of_birth", "per:date_of_death", "per:employee_or_member_of"),
        *("per:origin", "per:parents", "per:place_of_birth", "per:place_of_death", "per:schools_attended"),
        *("per:siblings", "per:spouse"),
    ],
    Head.KNOWLEDGENET: [
        *("CEO", "CHILD_OF", "DATE_FOUNDED", "DATE_OF_BIRTH", "DATE_OF_DEATH", "EDUCATED_AT", "EMPLOYEE_OR_MEMBER_OF"),
        *("FOUNDED_BY", "HEADQUARTERS", "NATIONALITY", "PLACE_OF_BIRTH", "PLACE_OF_RESIDENCE"),
        *("POLITICAL_AFFILIATION", "SPOUSE", "SUBSIDIARY_OF"),
    ],
}
RELATIONS = [(head, name) for head, names in _NAMES.items() for name in names]
COLUMN = {relation: column for column, relation in enumerate(RELATIONS)}
SAME_ENTITY = len(RELATIONS)  # The last output of a pair.

KINDS: list[Kind | None] = [*sorted(Kind), None]  # None is any other name: a film, a war, a river.
Kinds = frozenset[Kind | None]


def columns(head: Head) -> list[int]:
    return [COLUMN[head, name] for name in _NAMES[head]]
