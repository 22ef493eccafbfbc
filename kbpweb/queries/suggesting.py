"""Queries for someone who has documents but no list."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db import transaction

from extraction.formats.limits import MAX_NAME_LENGTH
from extraction.slots import Kind
from kbpweb.corpus.models import Collection
from kbpweb.corpus.parses import parsed_sample
from kbpweb.jobs.queue import enqueue
from kbpweb.queries.facts import name_key
from kbpweb.queries.models import Suggestions

SAMPLE_BYTES = 500_000
_KEPT = 500
_SHOWN = 50


class Suggestion(NamedTuple):
    name: str
    type: str
    documents: int
    mentions: int


@transaction.atomic
def ask_for_suggestions(collection: Collection) -> None:
    suggestions, _ = Suggestions.objects.select_for_update().get_or_create(collection=collection)
    if not suggestions.is_pending:
        suggestions.job = enqueue("suggest-queries", collection_id=collection.pk)
        suggestions.save(update_fields=["job"])


def find_suggestions(collection: Collection) -> None:
    # Imported here, so that only workers load the gazetteers.
    from extraction.analysis.analyse import analyse

    spellings: dict[tuple[str, Kind], Counter[str]] = defaultdict(Counter)
    documents: Counter[tuple[str, Kind]] = Counter()
    sampled = 0
    for document, parse in parsed_sample(collection.documents.filter(is_current=True), SAMPLE_BYTES):
        sampled += 1
        named = set()
        for entity in analyse(document, parse).entities:
            key = name_key(entity.name, entity.kind), entity.kind
            # A lone first name or surname would gather everyone who has it.
            if entity.names and len(entity.name) <= MAX_NAME_LENGTH and (entity.kind == Kind.ORG or " " in key[0]):
                spellings[key][entity.name] += len(entity.mentions)
                named.add(key)
        documents.update(named)
    found = [Suggestion(s.most_common(1)[0][0], key[1], documents[key], s.total()) for key, s in spellings.items()]
    found.sort(key=lambda suggestion: (-suggestion.documents, -suggestion.mentions, suggestion.name))
    Suggestions.objects.filter(pk=collection.pk).update(sampled=sampled, names=found[:_KEPT])


def not_yet_added(suggestions: Suggestions) -> list[Suggestion]:
    queries = suggestions.collection.queries.values_list("name", "type", "aliases")
    added = {(name_key(each, kind), kind) for name, kind, aliases in queries for each in (name, *aliases)}
    found = map(Suggestion._make, suggestions.names)
    return [each for each in found if (name_key(each.name, each.type), each.type) not in added][:_SHOWN]
