"""python -m benchmarks.knowledgenet IN.jsonl OUT.jsonl"""

import json
import time
from pathlib import Path
from typing import Any

import click

from extraction.reader.labels import Head
from extraction.reader.reader import Reader
from extraction.records import Span

THRESHOLD = 0.8  # Chosen on the training passages that the reader does not see.


def find_facts(reader: Reader, text: str) -> list[dict[str, Any]]:
    reading = reader.read(text, [Span(0, len(text))], heads=[Head.KNOWLEDGENET])
    return [
        {"property": relation.slot, "subject": relation.subject, "object": relation.object}
        for relation in reading.relations
        if relation.probability >= THRESHOLD
    ]


def read_passages(path: Path) -> list[tuple[str, str]]:
    passages = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if line.strip():
            try:
                row = json.loads(line)
                passages.append((row["id"], row["text"].rstrip()))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise click.ClickException(f'{path}, line {number}: not JSON with an "id" and a "text"') from error
    return passages


@click.command()
@click.argument("source", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("target", type=click.Path(dir_okay=False, path_type=Path))
def main(source: Path, target: Path) -> None:
    """Find KnowledgeNet's 15 properties in passages, each a JSON line with an `id` and a `text`."""
    passages = read_passages(source)
    reader = Reader()
    started = time.perf_counter()
    with target.open("w", encoding="utf-8") as out:
        for passage_id, text in passages:
            print(json.dumps({"id": passage_id, "facts": find_facts(reader, text)}), file=out)
    words = sum(len(text.split()) for _, text in passages)
    click.echo(
        json.dumps({"passages": len(passages), "words_a_second": round(words / (time.perf_counter() - started))})
    )


if __name__ == "__main__":
    main()
