"""From a stored parse to mentions and entities."""

from collections.abc import Sequence

from extraction.analysis import literals
from extraction.analysis.anaphora import resolve_anaphors
from extraction.analysis.finder import Finder
from extraction.analysis.linking import link_queries
from extraction.analysis.model import Analysis
from extraction.analysis.name_coreference import group_names
from extraction.analysis.proper_names import QueryNames, raw_names, settle_kinds, settle_places
from extraction.analysis.stored import unpack
from extraction.records import Document, Query
from extraction.values.places import country_of, state_abbreviations


def analyse(document: Document, parse: bytes, queries: Sequence[Query] = ()) -> Analysis:
    sentences = unpack(parse)
    finders = [Finder(document.text, sentence) for sentence in sentences]
    query_names = QueryNames(document.id, queries)
    names = []
    for finder in finders:
        query_names.find(finder)
        literals.find_addresses(finder)
        literals.find_date_mentions(finder, document.date)
        literals.find_titles(finder)
        literals.find_listed_values(finder)
        names += raw_names(finder)
        literals.find_numbers(finder)
    settle_kinds(names, [mention for sentence in sentences for mention in sentence.mentions])

    american = {*state_abbreviations().values(), "Atlanta"} - {"Georgia"}
    mentions_america = any(name.text in american or country_of(name.text) == "United States" for name in names)
    for sentence in sentences:
        sentence.mentions.sort(key=lambda mention: mention.first)
        settle_places(sentence.mentions, mentions_america)

    entities = group_names(sentences)
    resolve_anaphors(document.text, sentences)
    link_queries(document.id, entities, queries)
    return Analysis(document, sentences, entities)
