"""Gives responses from anyone's extractor the features that our own have."""

from collections.abc import Sequence

from extraction.analysis.analyse import analyse
from extraction.analysis.model import Analysis, Mention, mention_of
from extraction.confidence.local_features import response_features, score_features, sentence_features
from extraction.records import Document, Query, Response
from extraction.slots import SLOTS

_NO_VALUE, _NO_ENTITY = "flag=value not in the document", "flag=entity not in the document"
# Our own pipelines cannot propose without evidence, so the training data has no such case to fit these on.
NO_EVIDENCE_WEIGHTS = {_NO_VALUE: -3.0, _NO_ENTITY: -3.0}


def adopt(responses: Sequence[Response], document: Document, parse: bytes, queries: Sequence[Query]) -> None:
    """Add local features to responses that cite this document. Features that they already have are kept."""
    analysis = analyse(document, parse, queries)
    by_id = {query.id: query for query in queries}
    for response in responses:
        response.features |= response_features(response.slot, response.value, response.pipeline, document)
        response.features |= score_features(response.pipeline, response.score)
        query = by_id[response.query_id]
        value = _value_mention(analysis, response)
        subjects = [m for entity in analysis.entities if query in entity.queries for m in entity.mentions]
        if value is None:
            response.features[_NO_VALUE] = 1.0
        elif not subjects:
            response.features[_NO_ENTITY] = 1.0
        else:
            subject = min(
                subjects, key=lambda mention: (not mention.span.overlaps(response.entity_span), mention.distance(value))
            )
            response.features |= sentence_features(query, response.slot, subject, value)


def _value_mention(analysis: Analysis, response: Response) -> Mention | None:
    span = response.value_span
    if span.start == span.end or not analysis.sentences:
        return None
    sentence, kinds = analysis.sentence_at(span.start), SLOTS[response.slot].kinds
    found = next((m for m in sentence.mentions if m.span.overlaps(span) and m.kind in kinds), None)
    first, stop = sentence.covering(span)
    if found or first >= stop:
        return found
    return mention_of(analysis.document.text, sentence, first, stop, kinds[0], "imported")
