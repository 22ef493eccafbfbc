"""Responses from pipelines that were not trained on the documents they read. The MaxEnt is fitted on these."""

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from extraction.analysis.analyse import analyse
from extraction.analysis.model import Analysis
from extraction.analysis.parser import Parser
from extraction.confidence.corpus_features import add_corpus_features
from extraction.extractor import Extractor, shipped_reader
from extraction.learning import SEEDED_LEARNERS
from extraction.pipelines.reader import NeuralReader
from extraction.pipelines.registry import Learned
from extraction.records import Query, Response
from extraction.retrieval import MemoryIndex, retrieve
from extraction.systems import SYSTEMS
from extraction.training import iirg
from extraction.training.confidence_training import Trial
from extraction.training.corpora import Corpus, training_corpora, unasserted_corpus
from extraction.training.keys import AnswerKey
from extraction.training.lessons import Lesson, lessons_from
from extraction.training.split import FOLDS, fold_of, held_back

LEARNERS: dict[str, Callable[[Sequence[Lesson]], Any]] = {**SEEDED_LEARNERS, **iirg.LEARNERS}
PIPELINES = {name: system for system in SYSTEMS.values() for name in system.pipelines}
_NAMESAKE_SHARE = 0.05
_TELLING_SLOTS = ("per:title", "per:employee_or_member_of")


class TrainingSet:
    def __init__(self, corpora: Sequence[Corpus], parses: Mapping[str, bytes]) -> None:
        self._corpora, self._parses = corpora, parses
        self._lessons = {corpus.name: list(lessons_from(corpus, parses)) for corpus in corpora}

    @classmethod
    def read(cls, data: Path, parser: Parser) -> "TrainingSet":
        corpora = training_corpora(data)
        documents = [document for corpus in (*corpora, unasserted_corpus()) for document in corpus.documents]
        return cls(corpora, dict(zip((document.id for document in documents), parser.parse(documents), strict=True)))

    def learn(self, without_fold: int | None = None) -> Learned:
        lessons = [
            lesson
            for some in self._lessons.values()
            for lesson in some
            if fold_of(lesson.analysis.document.id) != without_fold
        ]
        return {name: learner(lessons) for name, learner in LEARNERS.items()}

    def cross_fitted(self, learned_without: Sequence[Learned]) -> list[Trial]:
        """The responses of the papers' pipelines to every document."""
        responses: dict[str, list[Response]] = defaultdict(list)
        for fold in range(FOLDS):
            extractors = _extractors(PIPELINES.keys() - {NeuralReader.name}, learned_without[fold])
            for name, lessons in self._lessons.items():
                analyses = [lesson.analysis for lesson in lessons if fold_of(lesson.analysis.document.id) == fold]
                responses[name] += _respond(extractors, analyses)
        return [Trial(corpus, responses[corpus.name], {q.id for q in corpus.queries}) for corpus in self._corpora]

    def with_reader(self, learned: Learned) -> list[Trial]:
        """Every pipeline's responses to the first fold, which the reader never saw. Nor must `learned` have."""
        extractors, trials = _extractors(PIPELINES, learned), []
        for corpus in (*self._corpora, unasserted_corpus()):
            taught = corpus.name in self._lessons
            documents = [document for document in corpus.documents if held_back(document.id) or not taught]
            asked = {query.id for query in corpus.queries if held_back(query.document_id) or not taught}
            queries = _with_namesakes([query for query in corpus.queries if query.id in asked], corpus.key)
            queries += [query for query in corpus.queries if query.id not in asked]
            readers = retrieve(MemoryIndex(documents), queries)
            analyses = [
                analyse(document, self._parses[document.id], readers[document.id], shipped_reader())
                for document in documents
                if document.id in readers
            ]
            trials.append(Trial(replace(corpus, queries=queries), _respond(extractors, analyses), asked))
        return trials


def _with_namesakes(queries: list[Query], key: AnswerKey) -> list[Query]:
    """The training data has no namesakes, so give a few well-described people a stranger's name as an alias."""
    draw = random.Random(0)
    people = [query for query in queries if any(key.has_answer(query.id, slot) for slot in _TELLING_SLOTS)]
    strangers = {query: draw.choice(people) for query in people if draw.random() < _NAMESAKE_SHARE}
    return [
        replace(query, aliases=(other.name,))
        if (other := strangers.get(query)) and other.document_id != query.document_id
        else query
        for query in queries
    ]


def _extractors(pipelines: Collection[str], learned: Learned) -> list[Extractor]:
    systems = (replace(PIPELINES[name], pipelines=(name,), takes_plugins=False) for name in sorted(pipelines))
    return [Extractor(system, learned) for system in systems]


def _respond(extractors: Sequence[Extractor], analyses: Sequence[Analysis]) -> list[Response]:
    return [response for analysis in analyses for extractor in extractors for response in extractor.respond(analysis)]


def limited_to(trials: Sequence[Trial], pipelines: Collection[str]) -> list[Trial]:
    """The trials as a system of just these pipelines would have had them, corpus features included."""
    limited = []
    for trial in trials:
        own = [replace(r, features=dict(r.features)) for r in trial.responses if r.pipeline in pipelines]
        add_corpus_features(own, trial.corpus.queries, MemoryIndex(trial.corpus.documents))
        limited.append(replace(trial, responses=own))
    return limited
