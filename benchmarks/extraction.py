"""The whole default job against spaCy alone: `python -m benchmarks.extraction FOLDER...`.

Each folder holds corpus.jsonl and queries.xml, and may hold key.jsonl. The job is that of `kbp fill`, from reading
those files to the written TAC file, with the services up. The last line is JSON, over all the folders:

\b
  wall_vs_spacy     the job, over the time that one spaCy process takes only to parse the same documents
  rerun_speedup     the job, over the same job again in the same collection, where every analysis is cached
  reread_speedup    the same, when only the parses are kept and the pipelines read everything again
  library_vs_spacy  as wall_vs_spacy, for `fill_slots` in this one process, with its models loaded
  f1                of the written fills, in the folders that have a key
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

import click
from django.conf import settings

from benchmarks.scratch import scratch_installation
from extraction.evaluation.metrics import Score
from extraction.formats.documents import read_documents_at
from extraction.formats.queries import read_queries_at
from extraction.library import fill_slots
from extraction.training.keys import read_answer_key


def measure(folder: Path, out: Path) -> dict[str, float]:
    from benchmarks.filling import run_to_end, spacy_seconds, timed
    from kbpweb.commands._inputs import Inputs
    from kbpweb.corpus.collections import create_collection
    from kbpweb.corpus.models import Parse
    from kbpweb.exports.service import Export
    from kbpweb.runs.models import Combination, Reading

    def job() -> None:
        Inputs([folder / "corpus.jsonl"], folder / "queries.xml", (), ()).store(collection)
        run_to_end(collection)
        Export(collection, "tac2013").save(out)

    Parse.objects.all().delete()  # Another folder may have had the same text.
    documents = list(read_documents_at(folder / "corpus.jsonl"))
    texts = [document.text for document in documents]
    collection = create_collection(str(folder))
    seconds = {"spacy": spacy_seconds(texts), "job": timed(job)}
    fills = out.read_bytes()
    seconds["rerun"] = timed(job)
    Reading.objects.all().delete()
    Combination.objects.all().delete()
    seconds["reread"] = timed(job)
    if out.read_bytes() != fills:
        raise SystemExit(f"{folder}: running again gave other fills.")
    fill_slots([], [], settings.SPACY_MODEL)
    seconds["library"] = timed(
        lambda: fill_slots(documents, read_queries_at(folder / "queries.xml"), settings.SPACY_MODEL)
    )
    return seconds | {"documents": len(texts), "words": sum(len(text.split()) for text in texts)}


def score(key: Path, run: Path) -> Score:
    rows = (line.split("\t") for line in run.read_text("utf-8").split("\n") if line)
    return read_answer_key(key).score((row[0], row[1], row[4]) for row in rows if row[3] != "NIL")


def summary(measured: dict[str, float], scored: Score) -> dict[str, float | None]:
    return {
        "documents": measured["documents"],
        "words": measured["words"],
        **{f"{name}_s": round(measured[name], 2) for name in ("spacy", "job", "rerun", "reread", "library")},
        "wall_vs_spacy": round(measured["job"] / measured["spacy"], 3),
        "rerun_speedup": round(measured["job"] / measured["rerun"], 2),
        "reread_speedup": round(measured["job"] / measured["reread"], 2),
        "library_vs_spacy": round(measured["library"] / measured["spacy"], 3),
        "f1": round(scored.f1, 4) if scored.wanted else None,
    }


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    for path in (folder / name for folder in folders for name in ("corpus.jsonl", "queries.xml")):
        if not path.is_file():
            raise click.UsageError(f"there is no {path}")
    total: Counter[str] = Counter()
    total_score = Score()
    with scratch_installation(worker=True), tempfile.TemporaryDirectory() as scratch:
        from benchmarks.filling import warm_up

        warm_up()
        for folder in folders:
            out, key = Path(scratch, "run.tsv"), folder / "key.jsonl"
            measured = measure(folder, out)
            scored = score(key, out) if key.is_file() else Score()
            print(folder, summary(measured, scored), flush=True)
            total.update(measured)
            total_score += scored
    print(json.dumps(summary(dict(total), total_score)))


if __name__ == "__main__":
    main()
