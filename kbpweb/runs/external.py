"""Taking in the responses of someone else's extractor, as a named pipeline."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import orjson
from django.db import transaction
from django.db.models import Count, QuerySet

from extraction import records
from extraction.errors import InputError
from extraction.formats.claims import Claim
from extraction.formats.files import quoted
from extraction.formats.grounding import Flag, ground
from extraction.systems import SYSTEMS
from kbpweb.corpus.bulk import batched, copy_rows
from kbpweb.corpus.documents import Stored
from kbpweb.corpus.locks import Lock, lock
from kbpweb.corpus.models import Collection, Document
from kbpweb.queries.finding import queries_called
from kbpweb.runs.models import MANUAL, ImportedResponse
from kbpweb.runs.stored import to_stored

_PIPELINE_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,59}", re.ASCII)
_SKIPS_NAMED = 20


@dataclass
class Report:
    stored: Stored = field(default_factory=Stored)
    flagged: Counter[str] = field(default_factory=Counter)  # Stored, with a doubt that the model can weigh.
    skipped: list[InputError] = field(default_factory=list)

    def notes(self) -> list[str]:
        notes = [f"{count:,} flagged because {flag}." for flag, count in self.flagged.items()]
        notes += [f"Left out: {error}." for error in self.skipped[:_SKIPS_NAMED]]
        unnamed = len(self.skipped) - _SKIPS_NAMED
        return [*notes, f"{unnamed:,} more were left out."] if unnamed > 0 else notes


@transaction.atomic
def import_responses(collection: Collection, pipeline: str, claims: Sequence[Claim], source: str) -> Report:
    """Check each claim against its document and store those that are new. The next run scores them."""
    check_pipeline_name(pipeline)
    lock(Lock.QUERIES, collection.pk)
    report = Report()
    queries = _Queries(collection, {claim.query for claim in claims})
    known: set[str] = set()
    by_document = defaultdict(list)
    for claim in claims:
        by_document[claim.document_id].append(claim)

    def new_rows(document: Document) -> Iterator[tuple[object, ...]]:
        record = document.record()
        for claim in by_document.pop(document.external_id):
            try:
                query_id, query = queries.find(claim)
                response, flags = ground(claim, record, query, pipeline, document.raw_offsets)
            except ValueError as error:
                report.skipped.append(InputError(source, str(error).rstrip("."), claim.line))
                continue
            # `adopt` flags a missing value itself.
            response.features = {f"flag={flag}": 1.0 for flag in flags if flag != Flag.VALUE_NOT_FOUND}
            identity = query_id, document.pk, response.slot, response.value, *response.value_span
            digest = hashlib.sha256(orjson.dumps(identity)).hexdigest()
            if digest in known:
                report.stored.unchanged += 1
                continue
            known.add(digest)
            report.stored.added += 1
            report.flagged.update(flags)
            yield query_id, document.pk, pipeline, digest, orjson.dumps(to_stored(response, document.text)).decode()

    for ids in batched(list(by_document), 200):
        documents = list(collection.documents.filter(is_current=True, external_id__in=ids))
        earlier = ImportedResponse.objects.filter(document__in=documents, pipeline=pipeline)
        known.update(earlier.values_list("digest", flat=True))
        rows = (row for document in documents for row in new_rows(document))
        copy_rows(ImportedResponse, "query_id, document_id, pipeline, digest, response", rows)
    for document_id, orphans in by_document.items():
        cause = f"no document has the id {quoted(document_id)}"
        report.skipped += [InputError(source, cause, claim.line) for claim in orphans]
    report.skipped.sort(key=lambda error: error.line or 0)
    if claims and len(report.skipped) == len(claims):
        first = report.skipped[0]
        raise InputError(source, f"{first.cause}, and no other response can be used", first.line)
    return report


def check_pipeline_name(pipeline: str) -> None:
    source = f"The pipeline name {quoted(pipeline)}"
    if not _PIPELINE_NAME.fullmatch(pipeline):
        raise InputError(source, "use up to 60 letters, digits, hyphens, underscores and full stops")
    if pipeline == MANUAL or any(pipeline in system.pipelines for system in SYSTEMS.values()):
        raise InputError(source, "it is taken by one of kbpweb's own pipelines")


def imported_pipelines(collection: Collection) -> list[tuple[str, int]]:
    """Return each name with its number of responses."""
    return list(_responses_of(collection).values_list("pipeline").annotate(Count("pk")).order_by("pipeline"))


def remove_pipeline(collection: Collection, pipeline: str) -> None:
    """The next run drops its evidence. Fills and judgments stay."""
    _responses_of(collection).filter(pipeline=pipeline).delete()


def _responses_of(collection: Collection) -> QuerySet[ImportedResponse]:
    return ImportedResponse.objects.filter(query__collection=collection)


class _Queries:
    """Finds the query that a claim means, by id, or else by name or alias."""

    def __init__(self, collection: Collection, ids_or_names: set[str]) -> None:
        rows = set(collection.queries.filter(external_id__in=ids_or_names))
        if names := {name.casefold() for name in ids_or_names - {query.external_id for query in rows}}:
            rows.update(queries_called(collection, lambda name, _: name.casefold() in names))
        queries = [(query.pk, query.record()) for query in sorted(rows, key=lambda query: query.pk)]
        self._by_id = {record.id: (pk, record) for pk, record in queries}
        self._by_name: dict[str, list[tuple[int, records.Query]]] = defaultdict(list)
        for pk, record in queries:
            for name in {name.casefold() for name in (record.name, *record.aliases)}:
                self._by_name[name].append((pk, record))

    def find(self, claim: Claim) -> tuple[int, records.Query]:
        if claim.query in self._by_id:
            return self._by_id[claim.query]
        named = self._by_name.get(claim.query.casefold())
        if not named:
            raise ValueError(f"no query has the id or name {quoted(claim.query)}")
        suited = [found for found in named if claim.slot.startswith(found[1].type.lower())] or named[:1]
        if len(suited) > 1:
            raise ValueError(f"{len(suited)} queries are called {quoted(claim.query)}; give the id of one")
        return suited[0]
