"""The whole flow in memory, for notebooks, training and evaluation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from extraction.analysis.parser import Parser
from extraction.confidence.corpus_features import add_corpus_features
from extraction.confidence.model import ConfidenceModel
from extraction.errors import InputError
from extraction.extractor import Extractor
from extraction.pieces import pieces_to_read
from extraction.records import Document, Query, Response
from extraction.retrieval import MemoryIndex, retrieve
from extraction.slots import Kind
from extraction.systems import System, named_system, shipped_model
from extraction.values.keys import value_key
from extraction.voting import Ballot, Rule, Status, vote

__all__ = ["Document", "Fill", "Kind", "Query", "combine", "fill_slots", "respond"]

_parser = lru_cache(maxsize=1)(Parser)  # It takes a second to load.


@dataclass(frozen=True)
class Fill:
    query_id: str
    slot: str
    value: str
    confidence: float
    status: Status
    responses: list[Response]  # Most confident first.


def fill_slots(
    documents: Sequence[Document],
    queries: Sequence[Query],
    spacy_model: str = "en_core_web_md",
    system: str = "default",
) -> list[Fill]:
    """Return the answers for these queries, most confident first."""
    for kind, records in ("documents", documents), ("queries", queries):
        if repeated := [id for id, count in Counter(record.id for record in records).items() if count > 1]:
            raise InputError(repeated[0], f"several {kind} have this id")
    chosen = named_system(system)
    fills = combine(respond(documents, queries, chosen, _parser(spacy_model)), shipped_model(system), chosen.voting)
    return [fill for fill in fills if fill.status == Status.CHOSEN]


def respond(documents: Sequence[Document], queries: Sequence[Query], system: System, parser: Parser) -> list[Response]:
    """Return every response of a system's pipelines, with all its features."""
    index, extractor = MemoryIndex(documents), Extractor(system)
    readers = retrieve(index, queries)
    pieces = [asked for d in documents if d.id in readers for asked in pieces_to_read(d, readers[d.id])]
    responses = [
        piece.placed(response)
        for (piece, named), parse in zip(pieces, parser.parse(piece.document for piece, _ in pieces), strict=True)
        for response in extractor.extract(piece.document, parse, named)
    ]
    add_corpus_features(responses, queries, index)
    return responses


def combine(responses: Sequence[Response], model: ConfidenceModel, rule: Rule) -> list[Fill]:
    """Score responses, gather them into fills and vote. Return every fill, most confident first."""
    confidences = model.score([response.features for response in responses]).tolist()
    by_query: dict[str, dict[tuple[str, str], list[tuple[float, Response]]]] = defaultdict(lambda: defaultdict(list))
    for confidence, response in sorted(zip(confidences, responses, strict=True), key=lambda pair: -pair[0]):
        by_query[response.query_id][response.slot, value_key(response.slot, response.value)].append(
            (confidence, response)
        )
    fills = []
    for query_id, groups in by_query.items():
        ballots = [
            Ballot(slot, group[0][1].value, [confidence for confidence, _ in group], [r.score for _, r in group])
            for (slot, _), group in groups.items()
        ]
        outcomes = vote(ballots, rule, model.tau, model.eta)
        for ballot, outcome, group in zip(ballots, outcomes, groups.values(), strict=True):
            fills.append(Fill(query_id, ballot.slot, ballot.value, *outcome, [response for _, response in group]))
    return sorted(fills, key=lambda fill: -fill.confidence)
