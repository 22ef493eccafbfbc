"""Rebuilds the shipped patterns, classifiers and confidence models from the training data."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from extraction.confidence.corpus_features import add_corpus_features
from extraction.confidence.fitting import fit
from extraction.extractor import Extractor
from extraction.learning import SEEDED_LEARNERS
from extraction.records import Response
from extraction.retrieval import MemoryIndex
from extraction.systems import NYU_PIPELINES, SYSTEMS, System
from extraction.training import iirg
from extraction.training.confidence_training import Trial, fit_with_threshold
from extraction.training.corpora import Corpus
from extraction.training.lessons import Lesson, lessons_from
from extraction.training.split import FOLDS, fold_of

LEARNERS: dict[str, Callable[[Sequence[Lesson]], Any]] = {**SEEDED_LEARNERS, **iirg.LEARNERS}

Responses = dict[str, list[Response]]  # By the corpus's name.


def rebuild(corpora: Sequence[Corpus], parses: Mapping[str, bytes], out: Path, report: Callable[[str], None]) -> None:
    lessons = {corpus.name: list(lessons_from(corpus, parses)) for corpus in corpora}
    responses = held_out_responses(lessons, report)
    report("Training each pipeline on all documents")
    for name, learner in LEARNERS.items():
        _write(out / "learned" / f"{name}.json", learner([lesson for some in lessons.values() for lesson in some]))
    for system in SYSTEMS.values():
        trials = trials_of(corpora, responses, system.pipelines or NYU_PIPELINES)
        model, scores = fit_with_threshold(trials, partial(fit, families=system.families))
        _write(out / "models" / f"{system.name}.json", model.to_dict())
        figures = ", ".join(f"{name} {score.f1:.3f}" for name, score in scores.items())
        report(f"{system.name}: η {model.eta}; held-out F1 with weighted voting: {figures}")


def held_out_responses(lessons: Mapping[str, Sequence[Lesson]], report: Callable[[str], None]) -> Responses:
    """Every pipeline's responses, each from a copy of the pipeline that was not trained on that document."""
    responses: Responses = defaultdict(list)
    readers = _distinct_readers()
    for fold in range(FOLDS):
        report(f"Training the pipelines without fold {fold + 1} of {FOLDS}")
        rest = [lesson for some in lessons.values() for lesson in some if fold_of(lesson.analysis.document.id) != fold]
        learned = {name: learner(rest) for name, learner in LEARNERS.items()}
        for extractor in (Extractor(system, learned) for system in readers):
            for name, some in lessons.items():
                held_out = (lesson.analysis for lesson in some if fold_of(lesson.analysis.document.id) == fold)
                responses[name] += [response for analysis in held_out for response in extractor.respond(analysis)]
    return dict(responses)


def _distinct_readers() -> list[System]:
    alone = {name: system for system in SYSTEMS.values() for name in system.pipelines}
    return [replace(system, pipelines=(name,), takes_plugins=False) for name, system in alone.items()]


def trials_of(corpora: Sequence[Corpus], responses: Responses, pipelines: Sequence[str]) -> list[Trial]:
    trials = []
    for corpus in corpora:
        own = [replace(r, features=dict(r.features)) for r in responses[corpus.name] if r.pipeline in pipelines]
        add_corpus_features(own, corpus.queries, MemoryIndex(corpus.documents))
        trials.append(Trial(corpus, own))
    return trials


def _write(path: Path, data: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
