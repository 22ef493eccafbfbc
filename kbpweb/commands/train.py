import logging
from pathlib import Path

import click

from extraction.errors import InputError
from extraction.words import DATA
from kbpweb.commands._progress import say
from kbpweb.services import installed_spacy_model


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--keep-reader", is_flag=True, help="Leave the neural reader as it is. The rest takes minutes.")
@click.option(
    "--checkpoint", type=click.Path(dir_okay=False, path_type=Path), default="build/reader.pt", show_default=True
)
def command(data: Path, keep_reader: bool, checkpoint: Path) -> None:
    """Rebuild every shipped model, in place, from the training sets in DATA. Run it again to resume the reader."""
    from extraction.analysis.parser import Parser
    from extraction.training.held_out import TrainingSet
    from extraction.training.rebuild import rebuild

    if not keep_reader:
        _train_reader(data, checkpoint)
    say("Parsing the training documents")
    rebuild(TrainingSet.read(data, Parser(installed_spacy_model())), Path(str(DATA)), say)


def _train_reader(data: Path, checkpoint: Path) -> None:
    try:
        from extraction.training.reader.training import train_reader
    except ModuleNotFoundError as error:
        raise InputError(str(error.name), 'not installed: install the "train" extra, or pass --keep-reader') from error
    progress = logging.getLogger("extraction.training")
    progress.setLevel(logging.INFO)
    train_reader(data, checkpoint)
