"""A made-up collection of any size: ten fills a person, one sentence each, and uniformly random confidences."""

import random
from collections.abc import Iterator
from typing import Any

from django.db import connection

from extraction.values.keys import KEY_VERSION, value_key
from kbpweb.corpus.bulk import batched, copy_rows, reserve_ids
from kbpweb.corpus.models import Collection, Document
from kbpweb.queries.models import Query
from kbpweb.runs.models import Fill, Response

FILLS_A_QUERY = 10
_FIRST = ["Ada", "Alan", "Grace", "Emmy", "Niels", "Marie", "Srinivasa", "Lise", "Kurt", "Rosalind"]
_LAST = ["Lovelace", "Turing", "Hopper", "Noether", "Bohr", "Curie", "Ramanujan", "Meitner", "Gödel", "Franklin"]
_SLOTS = {
    "per:date_of_birth": ("was born on", ["1815-12-10", "1912-06-23", "1906-12-09", "1882-03-23"]),
    "per:city_of_birth": ("was born in", ["London", "Warsaw", "Erode", "Brno"]),
    "per:employee_or_member_of": ("worked for", ["Acme Corp", "Initech", "Globex"]),
    "per:title": ("served as", ["professor", "director", "engineer"]),
    "per:spouse": ("married", ["Pierre Curie", "William King", "Adele Porkert"]),
}
_COLUMNS: dict[Any, str] = {
    Query: "id, collection_id, external_id, name, type, aliases, source_id, node_id, ignore, created_at",
    Document: "id, collection_id, external_id, is_current, text, digest, title, url, genre, raw_offsets, created_at",
    Fill: "id, collection_id, query_id, slot, key, key_version, value, by_hand, redundant, status, confidence, "
    "best_response_id, response_count, pipelines, verdict, rejected_evidence",
    Response: "id, fill_id, document_id, value, value_start, value_end, entity_start, entity_end, evidence_start, "
    "evidence_end, evidence, pipeline, score, features, confidence",
}


def make_collection(fills: int) -> Collection:
    collection = Collection.objects.create(name="Synthetic")
    rng = random.Random(1)
    for numbers in batched(range(fills // FILLS_A_QUERY), 5000):
        ids = {model: iter(reserve_ids(model, len(numbers))) for model in (Query, Document)}
        ids |= {model: iter(reserve_ids(model, len(numbers) * FILLS_A_QUERY)) for model in (Fill, Response)}
        rows = [row for number in numbers for row in _person(collection.pk, number, ids, rng)]
        for model, columns in _COLUMNS.items():
            copy_rows(model, columns, (row for kind, row in rows if kind is model))
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    return collection


def _person(collection: int, number: int, ids: dict[Any, Iterator[int]], rng: random.Random) -> Iterator[Any]:
    name = f"{rng.choice(_FIRST)} {rng.choice(_LAST)} {number}"
    query, document, text = next(ids[Query]), next(ids[Document]), ""
    yield Query, (query, collection, f"Q{number}", name, "PER", "{}", "", "", "{}", "now")
    for slot, (verb, values) in _SLOTS.items():
        for value in rng.sample(values, FILLS_A_QUERY // len(_SLOTS)):
            fill, response, confidence = next(ids[Fill]), next(ids[Response]), rng.random()
            pipeline = rng.choice(["token-patterns", "dependency-patterns"])
            lead = f"According to record {fill}, "
            sentence = f"{lead}{name} {verb} {value}, as several later accounts of the period also report."
            entity_at, value_at = len(text) + len(lead), len(text) + len(f"{lead}{name} {verb} ")
            spans = (value_at, value_at + len(value), entity_at, entity_at + len(name))
            evidence = (len(text), len(text) + len(sentence), sentence)
            features = f'{{"slot_name={slot}": 1, "pipeline_name={pipeline}": 1, "mutual_info": {confidence:.3f}}}'
            identity = (fill, collection, query, slot, value_key(slot, value), KEY_VERSION, value)
            yield Fill, (*identity, False, False, "chosen", confidence, response, 1, f"{{{pipeline}}}", "", "[]")
            yield (
                Response,
                (response, fill, document, value, *spans, *evidence, pipeline, 1, features, confidence),
            )
            text += sentence + " "
    yield Document, (document, collection, f"D{number}", True, text, "", "", "", "", "[]", "now")
