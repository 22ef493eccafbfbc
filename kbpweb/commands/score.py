from dataclasses import asdict

import click

from extraction.evaluation.metrics import Score
from extraction.evaluation.scorer import Flags, Pair, Report, score
from extraction.formats.files import open_path
from extraction.formats.keys import read_key
from extraction.formats.queries import read_queries_at
from extraction.formats.runs import read_pairs, read_run
from extraction.slots import slots_of

_COUNT_LABELS = {
    "responses": "Responses, without NILs",
    "correct": "  correct",
    "in_kb": "  correct, but in the reference KB",
    "repeated": "  repeating another response",
    "inexact": "  inexact",
    "wrong": "  wrong",
    "ignored": "  ignored by the assessor",
    "unassessed": "  not in the key",
    "answers": "Answers in the key",
    "kb_answers": "Answers in the reference KB",
}


@click.command()
@click.option("--key", "key_path", metavar="FILE", required=True, help="A TAC assessment file of 2010 to 2014.")
@click.option("--responses", metavar="FILE", required=True, help="A TAC run of 2010 to 2014.")
@click.option("--anydoc", is_flag=True, help="Compare fillers whatever their document and offsets.")
@click.option("--ignoreoffsets", is_flag=True, help="Compare fillers and documents, but not offsets.")
@click.option("--nocase", is_flag=True, help="Compare fillers in lower case.")
@click.option("--queries", metavar="FILE", help="Score every slot of these queries, even where the run has no line.")
@click.option("--slots", metavar="FILE", help="Score the pairs in this file, one QUERY:SLOT a line.")
@click.option("--by-slot", is_flag=True, help="Also print each slot's score.")
def command(
    key_path: str, responses: str, queries: str | None, slots: str | None, by_slot: bool, **flags: bool
) -> None:
    """Score a TAC run against a key, as NIST's scorer does."""
    if queries and slots:
        raise click.UsageError("Give --queries or --slots, not both.")
    with open_path(key_path) as file:
        key = read_key(key_path, file)
    with open_path(responses) as file:
        run = read_run(responses, file)
    report = score(key, run, Flags(**flags), _scope(queries, slots))
    total = report.total
    for name, label in _COUNT_LABELS.items():
        click.echo(f"{label:38}{asdict(total)[name]:>7}")
    click.echo()
    for slot, counts in sorted(report.by_slot.items()) if by_slot else ():
        if counts.responses or counts.official(key.year).wanted:
            click.echo(_score_line(slot, counts.official(key.year)))
    if key.year == 2013:
        click.echo(_score_line("Diagnostic", total.diagnostic()))
    click.echo(_score_line(f"Official ({key.year})", total.official(key.year)))
    for note in _notes(report, anydoc=flags["anydoc"], has_scope=bool(queries or slots)):
        click.echo(f"Note: {note}", err=True)


def _scope(queries: str | None, slots: str | None) -> list[Pair] | None:
    if queries:
        found = read_queries_at(queries)
        return [
            (query.id, slot.name) for query in found for slot in slots_of(query.type) if slot.name not in query.ignore
        ]
    if slots:
        with open_path(slots) as file:
            return read_pairs(slots, file)
    return None


def _score_line(label: str, score: Score) -> str:
    precision = f"precision {score.right}/{score.given} = {score.precision:.4f}"
    return f"{label:38}{precision}  recall {score.right}/{score.wanted} = {score.recall:.4f}  F1 {score.f1:.4f}"


def _notes(report: Report, anydoc: bool, has_scope: bool) -> list[str]:
    total, notes = report.total, []
    if total.surplus:
        notes.append(f"lines after the first for a single-valued slot are not scored ({total.surplus}).")
    if total.unassessed and not anydoc:
        notes.append("responses that are not in the key count as wrong. A run that was never assessed needs --anydoc.")
    if report.unscored_pairs and not has_scope:
        notes.append(
            f"the run has no line for some slots that the key answers ({report.unscored_pairs}), which raises "
            "its recall. Give --queries to count them."
        )
    return notes
