"""From a stored parse to mentions and entities."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from extraction.analysis import literals
from extraction.analysis.anaphora import resolve_anaphors
from extraction.analysis.finder import Finder
from extraction.analysis.linking import link_queries
from extraction.analysis.model import Analysis, Sentence
from extraction.analysis.name_coreference import group_names
from extraction.analysis.name_kinds import settle_kinds, settle_places
from extraction.analysis.proper_names import RawName, raw_names
from extraction.analysis.query_names import QueryNames
from extraction.analysis.reader_mentions import ReaderMentions, hints_from
from extraction.analysis.stored import unpack
from extraction.records import Document, Query

if TYPE_CHECKING:
    from extraction.reader.reader import Reader


def analyse(
    document: Document, parse: bytes, queries: Sequence[Query] = (), reader: "Reader | None" = None
) -> Analysis:
    """With a reader there are two passes: the first gives it hints, and the second takes up what it found."""
    finders = _find_certain(document, unpack(parse), queries)
    if reader is None:
        return _analyse(document, finders, queries)
    analysis = _analyse(document, [finder.copy() for finder in finders], queries)
    if not (wanted := _worth_reading(analysis, queries)):
        return analysis
    reading = reader.read(document.text, [sentence.span for sentence in wanted], hints_from(wanted))
    return _analyse(document, finders, queries, ReaderMentions(reading, analysis))


def _worth_reading(analysis: Analysis, queries: Sequence[Query]) -> list[Sentence]:
    """The sentences that speak of a query, with their neighbours and the opening one. With no queries, all."""
    about = {sentence.index for sentence in analysis.sentences if any(m.is_queried for m in sentence.mentions)}
    wanted = {index + step for index in about for step in (-1, 0, 1)} | ({0} if about else set())
    return [sentence for sentence in analysis.sentences if sentence.index in wanted or not queries]


def _find_certain(document: Document, sentences: list[Sentence], queries: Sequence[Query]) -> list[Finder]:
    """Find the mentions that the reader may not overrule, once for both passes."""
    query_names = QueryNames(document.id, queries)
    finders = [Finder(document.text, sentence) for sentence in sentences]
    for finder in finders:
        query_names.find(finder)
        literals.find_addresses(finder)
        literals.find_date_mentions(finder, document.date)
    return finders


def _analyse(
    document: Document, finders: list[Finder], queries: Sequence[Query], read: ReaderMentions | None = None
) -> Analysis:
    sentences = [finder.sentence for finder in finders]
    analysis = Analysis(document, sentences, reading=read.reading if read else None)
    names: list[RawName] = []
    for finder in finders:
        if read:
            read.add_phrases(finder)
            names += read.names(finder)
        literals.find_titles(finder)
        literals.find_listed_values(finder)
        names += raw_names(finder)
        literals.find_numbers(finder)
    settle_kinds(names, finders)
    for sentence in sentences:
        sentence.mentions.sort(key=lambda mention: mention.first)
    settle_places(sentences)
    analysis.entities = group_names(sentences)
    resolve_anaphors(analysis)
    link_queries(document.id, analysis.entities, queries)
    return analysis
