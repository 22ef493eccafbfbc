"""Aligns known facts with a corpus, and trains a classifier for each slot on the noisy matches."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from extraction.confidence.fitting import Example, fit, refit
from extraction.confidence.model import ConfidenceModel
from extraction.pipelines.companions import city_slot
from extraction.pipelines.distant import pair_features
from extraction.training.lessons import Lesson

_VARIANCE = 0.5
_SMALLEST_WEIGHT = 0.08
_DOUBTFUL = 0.5


def train_distant(lessons: Sequence[Lesson], start: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """`start` holds classifiers learnt elsewhere, which these lessons adjust."""
    examples = defaultdict(list)
    for lesson in lessons:
        for (subject, value), labels in lesson.labelled_pairs.items():
            features = pair_features(subject, value)
            fact = f"{lesson.analysis.document.id}|{subject.referent}|{value.referent}"
            for slot, correct in labels.items():
                if not slot.endswith("alternate_names"):
                    examples[city_slot(slot)].append(Example(features, correct, fact))
    classifiers = dict(start or {})
    for slot, rows in sorted(examples.items()):
        if any(row.correct for row in rows):
            anchor = ConfidenceModel.from_dict(classifiers[slot]) if slot in classifiers else None
            model = _train(_without_chance_matches(rows, anchor or _train(rows, None)), anchor)
            weights = {name: round(w, 2) for name, w in model.weights.items() if abs(w) >= _SMALLEST_WEIGHT}
            classifiers[slot] = replace(model, weights=weights).to_dict()
    return classifiers


def _train(rows: Sequence[Example], anchor: ConfidenceModel | None) -> ConfidenceModel:
    return refit(anchor, rows) if anchor else fit(rows, variance=_VARIANCE)


def _without_chance_matches(rows: Sequence[Example], model: ConfidenceModel) -> list[Example]:
    """Assume only that one match of a fact states it. Keep the likeliest, and any other that looks right."""
    matches = [row for row in rows if row.correct]
    scores = model.score([row.features for row in matches]).tolist()
    best: dict[str, float] = {}
    for row, score in zip(matches, scores, strict=True):
        best[row.entity] = max(best.get(row.entity, 0.0), score)
    kept = [row for row, score in zip(matches, scores, strict=True) if score >= min(best[row.entity], _DOUBTFUL)]
    return [*kept, *(row for row in rows if not row.correct)]
