"""The features that need the whole corpus, or all of a query's responses."""

import math
from collections import defaultdict
from collections.abc import Sequence

from extraction.confidence.agreement import add_agreement_features
from extraction.confidence.identity import add_identity_features
from extraction.names import expansions
from extraction.records import Features, Query, Response
from extraction.retrieval import AnyOf, Index, Search
from extraction.slots import SLOTS, Kind
from extraction.text import terms
from extraction.values.dates import spellings

# Counts and PMI grow with the corpus. Past these bounds the model would be guessing beyond what it was fitted on.
_MOST_DOCUMENTS = 200
_STRONGEST_PMI = 7.0


def add_corpus_features(responses: Sequence[Response], queries: Sequence[Query], index: Index) -> None:
    """`responses` must be all the responses of their queries."""
    names = {query.id: expansions(query) for query in queries}

    def searches(response: Response) -> tuple[Search, Search, Search]:
        query, value = names[response.query_id], _spellings(response)
        return (query,), (value,), (query, value)

    wanted = [searches(response) for response in responses]
    distinct = list(dict.fromkeys(search for three in wanted for search in three))
    counts = dict(zip(distinct, index.count(distinct), strict=True))
    size = index.size()
    by_query = defaultdict(list)
    for response, (query, value, both) in zip(responses, wanted, strict=True):
        response.features |= global_features(counts[query], counts[value], counts[both], size)
        by_query[response.query_id].append(response)
    for own in by_query.values():
        add_agreement_features(own)
    add_identity_features(queries, by_query, index)


def _spellings(response: Response) -> AnyOf:
    is_date = SLOTS[response.slot].kinds[0] == Kind.DATE
    return tuple(map(terms, spellings(response.value) if is_date else [response.value]))


def global_features(query: int, response: int, both: int, total: int) -> Features:
    """Li and Grishman's global features, from numbers of documents."""
    query, response = max(query, both), max(response, both)  # Large counts are estimates, and may disagree.
    features = {
        "query_doc_num": _scaled(query),
        "response_doc_num": _scaled(response),
        "co-occur_doc_num": _scaled(both),
    }
    if both:  # Otherwise PMI is undefined.
        # In a handful of documents everything meets everything, which is no sign of independence.
        pmi = math.log(both * max(total, _MOST_DOCUMENTS) / (query * response))
        features["cond_prob_givenQ"] = round(both / query, 3)
        features["cond_prob_givenR"] = round(both / response, 3)
        features["mutual_info"] = round(max(-1, min(pmi / _STRONGEST_PMI, 1)), 3)
    return features


def _scaled(count: int) -> float:
    return round(math.log1p(min(count, _MOST_DOCUMENTS)) / math.log1p(_MOST_DOCUMENTS), 3)
