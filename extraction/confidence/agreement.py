"""Features from how a query's responses support and contradict each other."""

import math
from collections import defaultdict
from collections.abc import Sequence

from extraction.records import Features, Query, Response
from extraction.slots import SLOTS
from extraction.values.keys import equivalent, value_key

_COMPARED = 20  # Rivals that each value is compared with.
_RELATIVES = ("per:spouse", "per:children", "per:parents", "per:siblings", "per:other_family")
_LIFESPANS = (("per:date_of_birth", "per:date_of_death"), ("org:date_founded", "org:date_dissolved"))

Fills = dict[str, dict[str, list[Response]]]  # By slot, then by normalised value.


def add_agreement_features(query: Query, responses: Sequence[Response]) -> None:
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
            features = _backing(group) | _impossible_dates(slot, key, fills)
            if SLOTS[slot].single:
                rivals = (k for k in strongest if not equivalent(slot, values[k][0].value, group[0].value))
                if (rival := next(rivals, None)) is not None:
                    features[f"rival={_compare(support[slot, rival], support[slot, key])}"] = 1.0
            for other in by_value[key]:
                if other != slot:
                    family = "relative" if slot in _RELATIVES and other in _RELATIVES else f"{slot}|{other}"
                    features[f"same_value={family}|{_compare(support[other, key], support[slot, key])}"] = 1.0
            for response in group:
                response.features |= features
    _add_identity_features(query, responses, fills)


def _support(group: list[Response]) -> float:
    return sum(response.score for response in group)


def _compare(other: float, own: float) -> str:
    return "stronger" if other > 1.25 * own else "weaker" if own > 1.25 * other else "as strong"


def _backing(group: list[Response]) -> Features:
    best: dict[str, float] = {}
    for response in group:
        best[response.pipeline] = max(best.get(response.pipeline, 0.0), response.score)
    features = {f"proposed_by={pipeline}": round(score, 3) for pipeline, score in best.items()}
    features["documents_agreeing"] = _damped(len({response.document_id for response in group}))
    features["sentences_agreeing"] = _damped(len({(r.document_id, r.evidence_span) for r in group}))
    return features


def _damped(count: int) -> float:
    return round(math.log(min(count, 5)), 3)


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


def _add_identity_features(query: Query, responses: Sequence[Response], fills: Fills) -> None:
    """Tell namesakes apart: does this document say what the query's own document says?"""
    if not query.document_id:
        return
    agreeing, contradicting = set(), set()
    for slot, values in fills.items():
        own = [
            group[0].value
            for group in values.values()
            if any(_is_firm(r) and r.document_id == query.document_id for r in group)
        ]
        for group in values.values():
            documents = {response.document_id for response in group if _is_firm(response)}
            if any(equivalent(slot, value, group[0].value) for value in own[:_COMPARED]):
                agreeing |= documents
            elif own and SLOTS[slot].single and slot != "per:age":
                contradicting |= documents
    for response in responses:
        if response.document_id == query.document_id:
            relation = "the query's own"
        elif response.document_id in contradicting:
            relation = "contradicts the query's own"
        else:
            relation = "agrees with the query's own" if response.document_id in agreeing else "another"
        response.features[f"document={relation}"] = 1.0


def _is_firm(response: Response) -> bool:
    return response.score >= 0.5
