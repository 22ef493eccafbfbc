"""Teaching the learned pipelines from a collection's confirmed fills and reference facts.

`extraction.learning` is imported late, because it loads SciPy and every command loads this module.
"""

import hashlib

import orjson

from extraction.names import expansions
from extraction.records import Fact
from extraction.slots import Kind
from extraction.systems import System
from kbpweb.corpus.bulk import batched
from kbpweb.corpus.index import PostgresIndex
from kbpweb.corpus.models import Collection
from kbpweb.corpus.parses import parsed_sample
from kbpweb.runs.models import Learned, Verdict

MAX_REFERENCE_FACTS = 100_000
MAX_BYTES = 2_000_000
_MOST_DOCUMENTS = 100_000  # To sample those bytes from, shared equally among the entities.


def learns_from_seeds(system: System) -> bool:
    from extraction.learning import SEEDED_LEARNERS

    return not SEEDED_LEARNERS.keys().isdisjoint(system.pipelines)


def seeds_of(collection: Collection) -> list[Fact]:
    confirmed = collection.fills.filter(verdict=Verdict.CORRECT).order_by("pk")
    rows = confirmed.values_list("query__name", "query__type", "slot", "value")
    reference = collection.reference_facts.order_by("pk")[:MAX_REFERENCE_FACTS]
    return [
        *(Fact(name, Kind(kind), slot, value) for name, kind, slot, value in rows),
        *(f.record() for f in reference),
    ]


def learn_from(collection: Collection) -> Learned | None:
    """Return what the seeds teach, unsaved, or None if no document names one."""
    from extraction.learning import learn, seed_queries

    facts = seeds_of(collection)
    queries = seed_queries(facts)
    index, limit = PostgresIndex(collection), max(1, _MOST_DOCUMENTS // max(1, len(queries)))
    named: set[tuple[str, Kind]] = set()
    documents: set[int] = set()
    for batch in batched(queries, 1_000):
        rankings = index.rank([expansions(query) for query in batch], [None] * len(batch), limit)
        named |= {(query.name, query.type) for query, ranking in zip(batch, rankings, strict=True) if ranking.total}
        documents |= {key for ranking in rankings for key, _ in ranking.best}
    if not documents:
        return None
    facts = [fact for fact in facts if (fact.name, fact.type) in named]
    parsed = list(parsed_sample(collection.documents.filter(pk__in=documents), MAX_BYTES))
    data = orjson.dumps(learn(facts, parsed), option=orjson.OPT_SERIALIZE_NUMPY)
    return Learned(
        collection=collection,
        data=orjson.loads(data),
        signature=hashlib.sha256(data).hexdigest(),
        fact_count=len(facts),
        document_count=len(parsed),
    )
