"""Features from how a query's responses support and contradict each other."""

import math
from collections import defaultdict
from collections.abc import Sequence

from extraction.records import Features, Response
from extraction.slots import SLOTS
from extraction.values.keys import equivalent, value_key

_COMPARED = 20  # Rivals that each value is compared with.
_POOLED = ("stated", "implied", "pipeline_score=")  # The best of these in a passage counts for all its responses.
_FIRM = 0.5
_RELATIVES = ("per:spouse", "per:children", "per:parents", "per:siblings", "per:other_family")
_LIFESPANS = (("per:date_of_birth", "per:date_of_death"), ("org:date_founded", "org:date_dissolved"))

Fills = dict[str, dict[str, list[Response]]]  # By slot, then by normalised value.


def add_agreement_features(responses: Sequence[Response]) -> None:
    """`responses` are those of one query."""
    fills: Fills = defaultdict(lambda: defaultdict(list))
    for response in responses:
        fills[response.slot][value_key(response.slot, response.value)].append(response)
    fills = {slot: dict(values) for slot, values in fills.items()}
    support = {(slot, key): _support(group) for slot, values in fills.items() for key, group in values.items()}
    by_value: dict[str, list[str]] = defaultdict(list)
    for slot, key in support:
        by_value[key].append(slot)
    for slot, values in fills.items():
        strongest = sorted(values, key=lambda key: (-support[slot, key], key))[:_COMPARED]
        for key, group in values.items():
            _add_backing(group)
            features = _impossible_dates(slot, key, fills)
            if SLOTS[slot].single:
                serious = (other for other in strongest if support[slot, other] >= _FIRM)
                rivals = (k for k in serious if not equivalent(slot, values[k][0].value, group[0].value))
                if (rival := next(rivals, None)) is not None:
                    features[f"rival={_compare(support[slot, rival], support[slot, key])}"] = 1.0
            for other in by_value[key]:
                if other != slot:
                    family = "relative" if slot in _RELATIVES and other in _RELATIVES else f"{slot}|{other}"
                    features[f"same_value={family}|{_compare(support[other, key], support[slot, key])}"] = 1.0
            for response in group:
                response.features |= features


def _support(group: list[Response]) -> float:
    return sum(response.score for response in group)


def _compare(other: float, own: float) -> str:
    return "stronger" if other > 1.25 * own else "weaker" if own > 1.25 * other else "as strong"


def _add_backing(group: list[Response]) -> None:
    """Pipelines back each other only within one passage, so that a weak passage never borrows a strong one's credit."""
    passages = defaultdict(list)
    for response in group:
        passages[response.document_id, response.evidence_span].append(response)
    firm = {where for where, some in passages.items() if any(response.score >= _FIRM for response in some)}
    repeated = {
        "documents_agreeing": _damped(len({document for document, _ in firm})),
        "sentences_agreeing": _damped(len(firm)),
    }
    for where, some in passages.items():
        features = dict(repeated) if where in firm else {}
        for response in some:
            pooled = {f"best_{name}": value for name, value in response.features.items() if name.startswith(_POOLED)}
            for name, value in (pooled | {f"proposed_by={response.pipeline}": round(response.score, 3)}).items():
                features[name] = max(value, features.get(name, value))
        for response in some:
            response.features |= features


def _damped(count: int) -> float:
    return round(math.log(min(max(count, 1), 5)), 3)


def _impossible_dates(slot: str, date: str, fills: Fills) -> Features:
    """Whether every rival date would put the end before the beginning."""
    for beginning, end in _LIFESPANS:
        if slot in (beginning, end) and date[:4].isdigit():
            others = [
                int(key[:4]) for key in fills.get(end if slot == beginning else beginning, ()) if key[:4].isdigit()
            ]
            spans = [(other - int(date[:4])) * (1 if slot == beginning else -1) for other in others]
            if spans and max(spans) < 0:
                return {"ends_before_it_begins": 1.0}
    return {}
