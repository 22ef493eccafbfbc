"""Decides which of a document's entities each query is."""

from collections.abc import Sequence

from extraction.analysis.model import Entity
from extraction.names import expansions, organisation_core, person_name, shortens_person
from extraction.records import Query
from extraction.slots import Kind
from extraction.text import terms


def link_queries(document_id: str, entities: Sequence[Entity], queries: Sequence[Query]) -> None:
    for query in queries:
        candidates = [entity for entity in entities if entity.kind == query.type]
        pointed = []
        if query.document_id == document_id and query.span:
            named = set(terms(query.name))
            pointed = [
                entity
                for entity in candidates
                if any(name.span.overlaps(query.span) and named & set(terms(name.text)) for name in entity.names)
            ]
        for entity in pointed[:1] or [entity for entity in candidates if _bears_name(entity, query)]:
            entity.queries.append(query)


def _bears_name(entity: Entity, query: Query) -> bool:
    wanted = (query.name, *query.aliases)
    written = {name.text for name in entity.names}
    if query.type == Kind.ORG:
        return bool({organisation_core(name) for name in wanted} & {organisation_core(name) for name in written})
    # A document's "Smith" is the query "Smith" only if the document has no fuller name for him.
    full = {name for name in written if len(person_name(name).parts) > 1 or name == entity.name}
    if {terms(name) for name in wanted} & {terms(name) for name in full}:
        return True
    phrases = set(expansions(query))
    return any(
        person_name(name).generation == person_name(other).generation
        and len(person_name(name).parts) > 1
        and (
            shortens_person(name, entity.name)
            or (terms(other) in phrases and (shortens_person(entity.name, name) or terms(entity.name) in phrases))
        )
        for name in wanted
        for other in full
    )
