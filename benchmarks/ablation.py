"""Which pipelines help the default system: python -m benchmarks.ablation DATA

Each row refits the MaxEnt with one pipeline taken out or put in, cross-validated by query on the training documents
that no pipeline was trained on.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import click

from extraction.analysis.parser import Parser
from extraction.systems import SYSTEMS
from extraction.training.confidence_training import Trial, fit_with_threshold
from extraction.training.held_out import PIPELINES, TrainingSet, limited_to
from kbpweb.local.packages import installed_spacy_model


def ablate(trials: Sequence[Trial]) -> dict[str, float]:
    default = set(SYSTEMS["default"].pipelines)
    variants = {"default": default}
    variants |= {f"{'without' if name in default else 'with'} {name}": default ^ {name} for name in PIPELINES}
    means = {}
    for variant, pipelines in variants.items():
        _, scores = fit_with_threshold(limited_to(trials, pipelines), SYSTEMS["default"].families)
        means[variant] = round(fmean(score.f1 for score in scores.values()), 4)
        each = "  ".join(f"{name} {score.f1:.3f}" for name, score in scores.items())
        click.echo(f"{variant:32}{each}  mean {means[variant]:.3f}")
    return means


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    training = TrainingSet.read(data, Parser(installed_spacy_model()))
    click.echo(json.dumps(ablate(training.with_reader(training.learn(without_fold=0)))))


if __name__ == "__main__":
    main()
