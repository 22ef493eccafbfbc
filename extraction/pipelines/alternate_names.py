"""Alternate names, from name coreference."""

from collections.abc import Iterator

from extraction.analysis.model import Analysis, Entity, Mention
from extraction.names import organisation_core, person_name, shortens_person
from extraction.pipelines.base import Proposal
from extraction.slots import Kind


class AlternateNames:
    name = "name-coreference"

    def propose(self, analysis: Analysis) -> Iterator[Proposal]:
        for entity in analysis.entities:
            if not entity.queries:
                continue
            names = entity.names
            for name in {name.text: name for name in reversed(names)}.values():
                others = [other for other in entity.mentions if other.text != name.text]
                if others and (relation := _relation(name, entity)):
                    nearest = min(others, key=lambda other: abs(other.span.start - name.span.start))
                    subject = nearest if nearest.sentence is name.sentence else name
                    features = {f"alternate_name={entity.kind}|{relation}": 1.0}
                    yield Proposal(subject, f"{entity.kind.lower()}:alternate_names", name, features=features)


def _relation(name: Mention, entity: Entity) -> str | None:
    """How this name differs from the one asked about. A bare given name or surname is no alternate name."""
    asked = entity.queries[0].name
    if any(other.link == "alias" for other in name.sentence.mentions if other.entity is entity):
        return "stated"
    if entity.kind == Kind.PER:
        if len(person_name(name.text).parts) < 2:
            return None
        return "shorter" if shortens_person(name.text, asked) else "longer"
    if name.text.isupper() != asked.isupper():
        return "acronym"
    return "suffix" if organisation_core(name.text) == organisation_core(asked) else "shorter"
