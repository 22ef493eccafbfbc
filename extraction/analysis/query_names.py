"""Mentions of the queries' own names, which the tagger often cuts or types wrongly."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from extraction.analysis.finder import Finder
from extraction.analysis.proper_names import with_suffix
from extraction.names import expansions
from extraction.records import Query, Span
from extraction.slots import Kind
from extraction.text import Phrase, located_terms
from extraction.values.places import nationalities
from extraction.words import words


class QueryNames:
    def __init__(self, document_id: str, queries: Iterable[Query]) -> None:
        self._phrases: dict[str, list[tuple[Phrase, Query]]] = defaultdict(list)
        self._given = {query.span for query in queries if query.document_id == document_id and query.span}
        named = [(phrase, query) for query in queries for phrase in expansions(query)]
        for phrase, query in sorted(named, key=lambda pair: (-len(pair[0]), pair[1].document_id != document_id)):
            self._phrases[phrase[0]].append((phrase, query))

    def find(self, finder: Finder) -> None:
        start = finder.sentence.span.start
        located = located_terms(finder.sentence.span.cut(finder.text))
        found = [term for term, _, _ in located]
        for position, term in enumerate(found):
            for phrase, query in self._phrases.get(term, ()):
                if tuple(found[position : position + len(phrase)]) == phrase:
                    span = Span(start + located[position][1], start + located[position + len(phrase) - 1][2])
                    first, stop = finder.sentence.covering(span)
                    if finder.free(first, stop) and (span in self._given or _stands_alone(finder, first, stop, query)):
                        finder.add(first, with_suffix(finder, stop), query.type, "query")
                        break


def _stands_alone(finder: Finder, first: int, stop: int, query: Query) -> bool:
    """False for "apple", and for "Doris Day" in "Doris Day Animal Foundation"."""
    tokens, word = finder.tokens, finder.sentence.word
    text = finder.text[tokens[first].start : tokens[stop - 1].end]
    if (text.islower() and not query.name.islower()) or (query.name.isupper() and stop - first == 1 and text.istitle()):
        return False
    roles = words("title") | words("leader") | words("honorific") | words("title_modifier") | {"the"}
    if finder.same_tagged_name(first - 1):
        before = tokens[first - 1]
        if (before.capitalised and before.lower not in roles and (before.lower,) not in nationalities()) or (
            before.lower == "of" and query.type == Kind.ORG and word(first - 2) in words("organisation_word")
        ):
            return False
    following = [token.lower for token in takewhile(lambda token: token.capitalised, tokens[stop:])]
    if query.type == Kind.PER and not words("organisation_word").isdisjoint(following):
        return False
    if finder.same_tagged_name(stop - 1):
        ignorable = roles | words("corporate_suffix") | words("generation")
        if tokens[stop].capitalised and word(stop).replace(".", "") not in ignorable:
            return False
        return not (query.type == Kind.ORG and word(stop) == "of")
    return True
