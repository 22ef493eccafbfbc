"""A response as JSON."""

from typing import Any

from extraction.records import Response, Span

_SPANS = ("value_span", "entity_span", "evidence_span")


def to_stored(response: Response, text: str) -> dict[str, Any]:
    """The result also holds the words of the evidence, cut from the document's `text`."""
    spans = {name: list(getattr(response, name)) for name in _SPANS}
    # In one order, so that every process adds up the same confidence to the last bit.
    features = {name: float(value) for name, value in sorted(response.features.items())}
    evidence = response.evidence_span.cut(text)
    stored = vars(response) | spans | {"score": float(response.score), "features": features, "evidence": evidence}
    del stored["query_id"]  # The row says whose it is, and a typed query can be given an id later.
    return stored


def from_stored(stored: dict[str, Any], query_id: str) -> Response:
    fields: dict[str, Any] = stored | {"query_id": query_id} | {name: Span(*stored[name]) for name in _SPANS}
    del fields["evidence"]
    return Response(**fields)
