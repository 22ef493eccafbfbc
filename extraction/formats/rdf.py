"""Streams fills as RDF Turtle: schema.org statements, each reified with its confidence and PROV sources."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from urllib.parse import quote

import orjson

from extraction.formats.results import Evidence, Result
from extraction.slots import SLOTS, Kind

_PREFIXES = """\
@prefix schema: <https://schema.org/> .
@prefix prov: <http://www.w3.org/ns/prov#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix kbp: <urn:kbpweb:terms:> .
"""
_SLOTS_BY_PROPERTY = {
    "alternateName": "per:alternate_names org:alternate_names",
    "birthDate": "per:date_of_birth",
    "deathDate": "per:date_of_death",
    "birthPlace": "per:city_of_birth per:stateorprovince_of_birth per:country_of_birth",
    "deathPlace": "per:city_of_death per:stateorprovince_of_death per:country_of_death",
    "homeLocation": "per:cities_of_residence per:statesorprovinces_of_residence per:countries_of_residence",
    "jobTitle": "per:title",
    "alumniOf": "per:schools_attended",
    "affiliation": "per:employee_or_member_of",
    "spouse": "per:spouse",
    "sibling": "per:siblings",
    "relatedTo": "per:other_family",
    "children": "per:children",
    "parent": "per:parents",
    "employee": "org:top_members_employees",
    "numberOfEmployees": "org:number_of_employees_members",
    "member": "org:members",
    "memberOf": "org:member_of",
    "subOrganization": "org:subsidiaries",
    "parentOrganization": "org:parents",
    "founder": "org:founded_by",
    "foundingDate": "org:date_founded",
    "dissolutionDate": "org:date_dissolved",
    "location": "org:city_of_headquarters org:stateorprovince_of_headquarters org:country_of_headquarters",
    "url": "org:website",
}
# Slots that schema.org has no term for keep their TAC names.
_PROPERTIES = {slot: f"kbp:{slot[4:]}" for slot in SLOTS} | {
    slot: f"schema:{name}" for name, slots in _SLOTS_BY_PROPERTY.items() for slot in slots.split()
}
_CLASSES: dict[str, str] = {
    Kind.PER: "schema:Person",
    Kind.ORG: "schema:Organization",
    Kind.CITY: "schema:City",
    Kind.STATE: "schema:State",
    Kind.COUNTRY: "schema:Country",
}
_DATE = re.compile(r"([0-9]{4})(?:-XX-XX|(-[0-9]{2})(?:-XX|(-[0-9]{2})))")


def turtle_blocks(results: Iterable[Result], base: str) -> Iterator[str]:
    """Write results that are grouped by query. Every IRI starts with `base`."""
    yield _PREFIXES
    for query_id, group in groupby(results, attrgetter("query_id")):
        entity = f"<{base}entity/{quote(query_id, safe='')}>"
        for number, result in enumerate(group):
            if number == 0:
                yield f"\n{entity} a {_CLASSES[result.type]} ; schema:name {_text(result.name)} ;"
                yield f" schema:identifier {_text(query_id)} .\n"
            yield _fill(entity, result, base)


def _fill(entity: str, result: Result, base: str) -> str:
    predicate = _PROPERTIES[result.slot]
    value, description = _value(result, f"<{base}value/{result.id}>")
    facts = [
        f"rdf:subject {entity} ; rdf:predicate {predicate} ; rdf:object {value}",
        f'kbp:slot "{result.slot}" ; kbp:confidence {result.confidence:.4f}',
        *([f'kbp:basis "{result.basis}"'] if result.basis else []),
        *(f"prov:wasDerivedFrom {_quotation(evidence, base)}" for evidence in result.evidence),
    ]
    statement = " ;\n  ".join([f"<{base}fill/{result.id}> a rdf:Statement", *facts])
    sources = "".join(_document(evidence, base) for evidence in result.evidence)
    return f"{entity} {predicate} {value} .\n{description}{statement} .\n{sources}"


def _value(result: Result, node: str) -> tuple[str, str]:
    """Return the object of the statement, and the triples that describe it if it is a node."""
    slot = SLOTS[result.slot]
    kind, text = slot.kinds[0], _text(result.value)
    if slot.takes_name and not slot.name.endswith("alternate_names"):
        return node, f"{node} a {_CLASSES[kind] if len(slot.kinds) == 1 else 'schema:Thing'} ; schema:name {text} .\n"
    if kind == Kind.DATE and (match := _DATE.fullmatch(result.value)):
        parts = list(filter(None, match.groups()))
        return f'"{"".join(parts)}"^^xsd:{("gYear", "gYearMonth", "date")[len(parts) - 1]}', ""
    if kind == Kind.NUMBER and re.fullmatch(r"[0-9]{1,3}(,?[0-9]{3})*", result.value):
        return result.value.replace(",", ""), ""
    return text, ""


def _quotation(evidence: Evidence, base: str) -> str:
    start, end = evidence.evidence_span
    return (
        f"[ a schema:Quotation ; schema:text {_text(evidence.sentence)} ; kbp:start {start} ; kbp:end {end} ;"
        f" kbp:pipeline {_text(evidence.pipeline)} ; prov:wasQuotedFrom {_document_node(evidence, base)} ]"
    )


def _document_node(evidence: Evidence, base: str) -> str:
    return f"<{base}document/{quote(evidence.document_id, safe='')}>"


def _document(evidence: Evidence, base: str) -> str:
    # Repeating these triples for each citation changes nothing in the graph, and spares remembering every document.
    details = {"identifier": evidence.document_id, "name": evidence.title, "url": evidence.url}
    facts = [f"schema:{name} {_text(text)}" for name, text in details.items() if text]
    if evidence.date:
        facts.append(f'schema:datePublished "{evidence.date}"^^xsd:date')
    return f"{_document_node(evidence, base)} a schema:CreativeWork ; {' ; '.join(facts)} .\n"


def _text(text: str) -> str:
    return orjson.dumps(text).decode()  # A JSON string is also a Turtle string.
