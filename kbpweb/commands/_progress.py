"""What commands tell the user while they work. It goes to standard error."""

import sys

import click

from extraction.errors import InputError
from kbpweb.runs.models import Run
from kbpweb.runs.starting import cancel_run, wait_for
from kbpweb.runs.unanswered import unanswered_note


def say(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)


def follow(run: Run) -> None:
    """Show a run's progress until it ends, and raise unless it gave fills. Ctrl-C cancels it."""
    try:
        wait_for(run, _show_progress)
    except KeyboardInterrupt:
        _overwrite("")
        if cancel_run(run):
            say(f"{run} is cancelled. What it has read stays in “{run.collection}”, and is not read again.")
        raise
    finally:
        _overwrite("")
    say(*(f"{name} is named in {total:,} documents, of which {used:,} were used" for name, total, used in run.capped))
    say(*(f"Not read: document {id}: {cause}" for id, cause in run.failures))
    if run.state != Run.State.DONE:
        raise InputError(str(run), run.error or "it was cancelled")
    if run.failures and len(run.failures) == run.documents_retrieved:
        raise InputError(str(run), "no document could be read")
    say(f"Documents that name a query: {run.documents_retrieved:,}, of which {run.documents_read:,} had to be read")
    if note := unanswered_note(run):
        say(note)


def _show_progress(run: Run) -> None:
    counts = f": {run.documents_read:,} of {run.documents_to_read:,}" if run.state == Run.State.READING else ""
    _overwrite(run.get_state_display() + counts)


def _overwrite(line: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r\033[K{line}", nl=False, err=True)
