"""Features that tell an entity from its namesakes, by comparing each document with the query's own."""

from collections.abc import Mapping, Sequence

from extraction.names import expansions
from extraction.records import Query, Response
from extraction.retrieval import AnyOf, Index
from extraction.slots import SLOTS, Kind
from extraction.text import terms
from extraction.values.keys import equivalent
from extraction.values.places import country_of

_FIRM = 0.6
_MOST_MARKS = 30
_LIFELONG = ("_of_birth", "date_of_death", "date_founded")


def add_identity_features(queries: Sequence[Query], responses: Mapping[str, Sequence[Response]], index: Index) -> None:
    """`responses` holds each query's responses by its id.

    The query's own document gets no feature, nor does one like it. So a query without one is trusted everywhere.
    """
    anchored = [query for query in queries if query.document_id]
    own = {
        query.id: [r for r in responses.get(query.id, ()) if r.document_id == query.document_id and r.score >= _FIRM]
        for query in anchored
    }
    elsewhere = [q for q in anchored if any(r.document_id != q.document_id for r in responses.get(q.id, ()))]
    marks = {query.id: marks for query in elsewhere if (marks := _marks(own[query.id]))}
    searches = [(expansions(query), marks[query.id]) for query in elsewhere if query.id in marks]
    sharing = dict(zip(marks, map(set, index.find(searches)), strict=True))
    for query in anchored:
        contradicting = _contradicting(own[query.id], responses.get(query.id, ()))
        name = f"{query.type}, {'several words' if len(terms(query.name)) > 1 else 'one word'}"
        for response in responses.get(query.id, ()):
            if response.document_id != query.document_id:
                if response.document_id not in sharing.get(query.id, ()):
                    response.features[f"other_document={name}"] = 1.0
                    response.features |= {"document=unlike the query's own": 1.0} if query.id in sharing else {}
                if response.document_id in contradicting:
                    response.features["document=contradicts the query's own"] = 1.0


def _marks(own: Sequence[Response]) -> AnyOf:
    """Phrases that a document about the same entity is likely to hold: an employer, a spouse, a title."""
    telling = (
        response.value
        for response in own
        if SLOTS[response.slot].kinds[0] not in (Kind.DATE, Kind.NUMBER) and not country_of(response.value)
    )
    return tuple(dict.fromkeys(map(terms, telling)))[:_MOST_MARKS]


def _contradicting(own: Sequence[Response], responses: Sequence[Response]) -> set[str]:
    known = {(response.slot, response.value) for response in own if response.slot.endswith(_LIFELONG)}
    return {
        response.document_id
        for response in responses
        if response.score >= _FIRM
        and (values := [value for slot, value in known if slot == response.slot])
        and not any(equivalent(response.slot, value, response.value) for value in values)
    }
