"""Lets the pipelines that learn from seeds learn from a user's own collection."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from extraction.pipelines.bootstrapped import BootstrappedPaths, BootstrappedTokens
from extraction.pipelines.distant import DistantSupervision
from extraction.pipelines.registry import Learned, shipped_data
from extraction.records import Document, Fact, Query
from extraction.slots import SLOTS, Kind
from extraction.training.bootstrapping import bootstrap
from extraction.training.corpora import Corpus, value_spellings
from extraction.training.distant_supervision import train_distant
from extraction.training.keys import Answer, AnswerKey
from extraction.training.lessons import Lesson, lessons_from

SEEDED_LEARNERS: dict[str, Callable[..., Any]] = {
    BootstrappedTokens.name: partial(bootstrap, BootstrappedTokens.pattern),
    BootstrappedPaths.name: partial(bootstrap, BootstrappedPaths.pattern),
    DistantSupervision.name: train_distant,
}


def seed_queries(facts: Iterable[Fact]) -> list[Query]:
    """The facts' subjects, for retrieving the documents to learn from."""
    subjects = dict.fromkeys((fact.type, fact.name) for fact in facts)
    return [Query(_query_id(kind, name), name, kind) for kind, name in subjects]


def learn(facts: Sequence[Fact], documents: Iterable[tuple[Document, bytes]]) -> Learned:
    """Return the shipped patterns and classifiers, extended by what these facts teach in these parsed documents."""
    lessons = seed_lessons(facts, list(documents))
    return {name: learner(lessons, shipped_data(name)) for name, learner in SEEDED_LEARNERS.items()}


def seed_lessons(facts: Sequence[Fact], parsed: Sequence[tuple[Document, bytes]]) -> list[Lesson]:
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    for fact in facts:
        values[_query_id(fact.type, fact.name), fact.slot] |= value_spellings(fact.slot, fact.value)
    key = AnswerKey(SLOTS, (Answer(*where, frozenset(spellings), True) for where, spellings in values.items()))
    corpus = Corpus("seeds", [document for document, _ in parsed], seed_queries(facts), key)
    return list(lessons_from(corpus, {document.id: parse for document, parse in parsed}, exhaustive=False))


def _query_id(kind: Kind, name: str) -> str:
    return f"{kind}:{name}"
