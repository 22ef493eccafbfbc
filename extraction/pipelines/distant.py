"""Distant supervision: a classifier for each slot, trained on sentences that hold a known fact's two ends."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

from extraction.analysis.model import Analysis, Mention
from extraction.analysis.paths import Paths
from extraction.analysis.units import Units, general, label, mention_unit
from extraction.confidence.model import ConfidenceModel
from extraction.pipelines.base import Proposal
from extraction.pipelines.companions import city_slot
from extraction.records import Features
from extraction.slots import slots_taking
from extraction.words import KIN_LISTS, words

_LEAST_PROBABILITY = 0.15
_LONGEST_PATH = 11


class DistantSupervision:
    name = "distant-supervision"

    def __init__(self, classifiers: Mapping[str, Any]) -> None:
        self._classifiers = {slot: ConfidenceModel.from_dict(data) for slot, data in classifiers.items()}

    def propose(self, analysis: Analysis) -> Iterator[Proposal]:
        candidates = defaultdict(list)
        for subject, value in analysis.pairs():
            if slots := slots_taking(subject.kind, value.kind):
                features = pair_features(subject, value)
                for slot in slots:
                    candidates[slot].append((subject, value, features))
        for slot, pairs in candidates.items():
            if classifier := self._classifiers.get(city_slot(slot)):
                scores = classifier.score([features for _, _, features in pairs]).tolist()
                for (subject, value, _), score in zip(pairs, scores, strict=True):
                    if score >= _LEAST_PROBABILITY:
                        yield Proposal(subject, slot, value, score)


def pair_features(subject: Mention, value: Mention) -> Features:
    before, between, after = (
        [_word(unit) for unit in part] for part in subject.sentence.view(Units).around(subject, value)
    )
    order = "QV" if subject.first < value.first else "VQ"
    before, after = ["^", "^", *before[-2:]], [*after[:2], "$", "$"]
    names = [
        f"value {label(value)} {order}",
        f"value {mention_unit(value)}",
        f"source {value.source}",
        f"forms {subject.form} {value.form}",
        f"{order} distance {min(len(between), 4 + len(between) // 4, 10)}",
        f"{order} people between {min(between.count('PER'), 3)}",
        f"{order} alike between {min(between.count(general(mention_unit(value))), 2)}",
        f"{order} before {before[-1]}",
        f"{order} before {before[-2]} {before[-1]}",
        f"{order} after {after[0]}",
        f"{order} after {after[0]} {after[1]}",
        f"subject {subject.head.dep}",
        *(f"{order} between {word}" for word in between),
        *(f"{order} first {' '.join(between[:length])}" for length in (1, 2, 3)),
        *(f"{order} last {' '.join(between[-length:])}" for length in (1, 2, 3)),
        *_path_features(subject, value, order),
    ]
    if subject.entity and value.entity:
        names.append(f"shared word {not set(subject.entity.name.split()).isdisjoint(value.entity.name.split())}")
    return dict.fromkeys(names, 1.0)


def _path_features(subject: Mention, value: Mention, order: str) -> list[str]:
    steps = subject.sentence.view(Paths).between(subject, value)
    if steps is None or len(steps) > _LONGEST_PATH:
        return ["no path"]
    path = ["Q", *map(_word, steps), "V"]
    return [
        f"path {' '.join(path)}",
        f"path edges {' '.join(path[1::2])} {order}",
        f"path length {len(path) // 2}",
        *(f"path word {word}" for word in path[2:-1:2]),
        *(f"path step {a} {b}" for a, b in pairwise(path)),
        *(f"path steps {' '.join(path[start : start + 3])}" for start in range(len(path) - 2)),
    ]


@lru_cache(maxsize=50_000)
def _word(unit: str) -> str:
    return next((f"@{kin}" for kin in KIN_LISTS if unit in words(kin)), None) or general(unit)
