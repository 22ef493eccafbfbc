"""python -m extraction.training.reader DATA"""

import logging
from pathlib import Path

import click

from extraction.errors import InputError
from extraction.reader.reader import SHIPPED

try:
    from extraction.training.reader.training import EPOCHS, train_reader
except ModuleNotFoundError as error:
    raise SystemExit(f"Training needs {error.name}: install kbpweb[train].") from error


@click.command(context_settings={"show_default": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=SHIPPED, help="Where the weights go.")
@click.option("--checkpoint", type=click.Path(dir_okay=False, path_type=Path), default="build/reader.pt")
@click.option("--epochs", type=click.IntRange(1), default=EPOCHS)
@click.option("--seed", default=0)
def main(data: Path, out: Path, checkpoint: Path, epochs: int, seed: int) -> None:
    """Train the reader on slots/train, wiki/train and knowledgenet/train in DATA. Run it again to resume."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("extraction").setLevel(logging.INFO)
    try:
        train_reader(data, checkpoint, out, epochs, seed)
    except (InputError, OSError) as error:
        raise click.ClickException(str(error)) from error


main()
