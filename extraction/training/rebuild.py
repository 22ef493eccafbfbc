"""Rebuilds the shipped patterns, classifiers and confidence models from the training data."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from extraction.confidence.model import ConfidenceModel
from extraction.evaluation.metrics import Score
from extraction.external import NO_EVIDENCE_WEIGHTS
from extraction.pipelines.reader import NeuralReader
from extraction.systems import NYU_PIPELINES, SYSTEMS
from extraction.training.confidence_training import fit_with_threshold
from extraction.training.held_out import TrainingSet, limited_to
from extraction.training.split import FOLDS


def rebuild(training: TrainingSet, out: Path, report: Callable[[str], None]) -> None:
    learned_without = []
    for fold in range(FOLDS):
        report(f"Training the pipelines without fold {fold + 1} of {FOLDS}")
        learned_without.append(training.learn(fold))
    report("Training the pipelines on all documents")
    for name, data in training.learn().items():
        _write(out / "learned" / f"{name}.json", data)
    report("Reading the documents that each was not trained on")
    plain, read = training.cross_fitted(learned_without), training.with_reader(learned_without[0])

    @cache
    def fitted(pipelines: tuple[str, ...], families: tuple[str, ...]) -> tuple[ConfidenceModel, dict[str, Score]]:
        return fit_with_threshold(limited_to(read if NeuralReader.name in pipelines else plain, pipelines), families)

    for system in SYSTEMS.values():
        model, scores = fitted(system.pipelines or NYU_PIPELINES, system.families)
        if "flag" in system.families:
            model = replace(model, weights=model.weights | NO_EVIDENCE_WEIGHTS)
        _write(out / "models" / f"{system.name}.json", model.to_dict())
        figures = ", ".join(f"{name} {score.f1:.3f}" for name, score in scores.items())
        report(f"{system.name}: η {model.eta}; held-out F1 with weighted voting: {figures}")


def _write(path: Path, data: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
