"""How fast documents and other extractors' responses go in: `python -m benchmarks.importing`.

Each timing runs from a JSON Lines file on disk to the commit. The documents have 400 words from a Zipf vocabulary of
100,000, and the responses are ten a document.
"""

import json
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from benchmarks.newswire import name, vocabulary, write_lines, zipf_weights
from benchmarks.scratch import scratch_installation

VOCABULARY = vocabulary()
ZIPF = zipf_weights(len(VOCABULARY)).cumsum().tolist()
PEOPLE = [name(number) for number in range(1_000)]
SENTENCES, SENTENCE_WORDS, RESPONSES_A_DOCUMENT = 20, 20, 10


def make_document(number: int) -> tuple[dict[str, str], list[dict[str, Any]]]:
    """Return a document, and responses that cite it by offsets."""
    choose = random.Random(number)
    person, text, responses = PEOPLE[number % len(PEOPLE)], "", []
    for sentence in range(SENTENCES):
        words = choose.choices(VOCABULARY, cum_weights=ZIPF, k=SENTENCE_WORDS)
        if sentence < RESPONSES_A_DOCUMENT:
            employer = f"{choose.choice(VOCABULARY).title()} Mills"
            words[:5] = [person, "joined", employer]
            start = len(f"{text}{person} joined ")
            claim = {
                "query": person,
                "slot": "per:employee_or_member_of",
                "value": employer,
                "document_id": str(number),
            }
            responses.append(claim | {"start": start, "end": start + len(employer)})
        text += " ".join([words[0].title(), *words[1:]]) + ". "
    return {"id": str(number), "text": text}, responses


def rate(count: int, work: Callable[[], int]) -> int:
    started = time.perf_counter()
    done = work()
    seconds = time.perf_counter() - started
    if done != count:
        raise SystemExit(f"Expected {count:,} rows, but there were {done:,}.")
    return round(count / seconds)


def measure(folder: Path, documents: int, responses: int) -> dict[str, int]:
    from extraction.formats.claims import read_claims
    from extraction.records import Query
    from extraction.slots import Kind
    from kbpweb.corpus.collections import create_collection
    from kbpweb.corpus.importing import import_paths
    from kbpweb.queries.adding import add_queries
    from kbpweb.runs.external import import_responses

    def claims() -> Iterator[dict[str, Any]]:
        return (claim for number in range(responses // RESPONSES_A_DOCUMENT) for claim in make_document(number)[1])

    def take(path: Path) -> int:
        with path.open("rb") as file:
            report = import_responses(collection, path.stem, read_claims(path.name, file), path.name)
        return report.stored.added + report.stored.unchanged - report.flagged.total()

    corpus = [write_lines(folder / "corpus.jsonl", (make_document(number)[0] for number in range(documents)))]
    placed = write_lines(folder / "placed.jsonl", claims())
    unplaced = write_lines(folder / "unplaced.jsonl", (claim | {"start": None, "end": None} for claim in claims()))
    collection = create_collection("Benchmark")
    add_queries(collection, [Query("", person, Kind.PER) for person in PEOPLE])
    return {
        "documents_per_s": rate(documents, lambda: import_paths(collection, corpus, print).added),
        "unchanged_documents_per_s": rate(documents, lambda: import_paths(collection, corpus, print).unchanged),
        "responses_per_s": rate(responses, lambda: take(placed)),
        "responses_without_offsets_per_s": rate(responses, lambda: take(unplaced)),
    }


@click.command(help=__doc__)
@click.option("--documents", type=click.IntRange(1), default=50_000, show_default=True)
@click.option("--responses", type=click.IntRange(1), default=100_000, show_default=True)
def main(documents: int, responses: int) -> None:
    if responses % RESPONSES_A_DOCUMENT or responses > documents * RESPONSES_A_DOCUMENT:
        raise click.UsageError("--responses must be a multiple of ten, and at most ten times --documents")
    with scratch_installation(), tempfile.TemporaryDirectory() as folder:
        rates = measure(Path(folder), documents, responses)
    print(json.dumps({"documents": documents, "responses": responses, **rates}))


if __name__ == "__main__":
    main()
