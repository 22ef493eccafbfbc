"""Reads one document for all the queries that retrieved it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from extraction.analysis.analyse import analyse
from extraction.analysis.model import Analysis
from extraction.confidence.local_features import response_features, score_features, sentence_features
from extraction.inference import with_consequences
from extraction.pipelines.base import Proposal
from extraction.pipelines.reader import NeuralReader
from extraction.pipelines.registry import Learned, build_pipeline, plugin_pipelines
from extraction.records import NEARBY, Document, Query, Response, Span
from extraction.systems import System
from extraction.validation import valid_value
from extraction.values import places

if TYPE_CHECKING:
    from extraction.reader.reader import Reader


class Extractor:
    def __init__(self, system: System, learned: Learned | None = None) -> None:
        """`learned` replaces the shipped data of the pipelines that it names."""
        self._system = system
        self.pipelines = [build_pipeline(name, learned or {}) for name in system.pipelines]
        self._reader = shipped_reader() if NeuralReader.name in system.pipelines else None
        self.pipelines += plugin_pipelines() if system.takes_plugins else []

    def warm(self) -> None:
        """Load now what would load on first use, so that forked workers share it."""
        places.known_place("")
        places.state_abbreviations()

    def extract(self, document: Document, parse: bytes, queries: Sequence[Query]) -> list[Response]:
        return self.respond(analyse(document, parse, queries, self._reader))

    def respond(self, analysis: Analysis) -> list[Response]:
        responses = []
        for pipeline in self.pipelines:
            proposals = pipeline.propose(analysis)
            responses += _responses(
                with_consequences(proposals, analysis) if self._system.infers else proposals, pipeline.name, analysis
            )
        return responses


@cache
def shipped_reader() -> "Reader":
    from extraction.reader.reader import Reader  # Only those who read need onnxruntime loaded.

    return Reader()


def _responses(proposals: Iterable[Proposal], pipeline: str, analysis: Analysis) -> list[Response]:
    """The valid responses, one for each value in each sentence."""
    responses: dict[tuple[object, ...], Response] = {}
    for proposal in sorted(proposals, key=lambda proposal: -proposal.score):
        for query, value in _answers(proposal):
            key = query.id, proposal.slot, value, proposal.value.sentence.index
            if key not in responses:
                responses[key] = _response(proposal, query, value, pipeline, analysis.document)
    return list(responses.values())


def _answers(proposal: Proposal) -> Iterator[tuple[Query, str]]:
    for query in proposal.subject.entity.queries if proposal.subject.entity else ():
        if value := valid_value(query, proposal):
            yield query, value


def _response(proposal: Proposal, query: Query, value: str, pipeline: str, document: Document) -> Response:
    subject, filler = proposal.subject, proposal.value
    near = subject.distance(filler)[0] <= NEARBY
    sentences = (subject if near else filler).sentence.span, filler.sentence.span
    evidence = Span(min(sentences).start, max(sentences).end)
    features = response_features(proposal.slot, value, pipeline, document)
    features |= sentence_features(query, proposal.slot, subject, filler) | proposal.features
    features |= score_features(pipeline, proposal.score)
    return Response(
        query.id,
        proposal.slot,
        value,
        document.id,
        filler.span,
        subject.span,
        evidence,
        pipeline,
        proposal.score,
        features,
    )
