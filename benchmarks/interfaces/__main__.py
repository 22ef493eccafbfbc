"""Time every page, admin page, endpoint and command on a small collection and a large one. The last line is JSON."""

import json
import os

import click

from benchmarks.scratch import scratch_installation

INTERFACES = ("page", "admin", "api", "command")


@click.command(help=__doc__)
@click.option("--small", type=click.IntRange(1000), default=1000, show_default=True, help="Fills.")
@click.option("--large", type=click.IntRange(1000), default=100_000, show_default=True, help="Fills.")
@click.option("--only", type=click.Choice(INTERFACES), multiple=True, help="Repeat it for several.")
def main(small: int, large: int, only: tuple[str, ...]) -> None:
    with scratch_installation():
        from benchmarks.interfaces.timing import measure

        # The small one first, since the admin and a backup take in every collection.
        few, many = (measure(fills, only or INTERFACES) for fills in (small, large))
    print(f"{'':90}{'small ms':>10}{'large ms':>10}{'ratio':>7}")
    figures: dict[str, float] = {"small": small, "large": large, "timed": len(many)}
    for interface, name in sorted(many, key=lambda key: (INTERFACES.index(key[0]), -many[key])):
        before, after = few[interface, name], many[interface, name]
        print(f"{interface:8}{name:82}{before:10.0f}{after:10.0f}{after / before:7.1f}")
        for figure, value in ("slowest_ms", round(after)), ("worst_ratio", round(after / before, 1)):
            figures[f"{interface}_{figure}"] = max(value, figures.get(f"{interface}_{figure}", 0))
    print(json.dumps(figures | {"load": round(os.getloadavg()[0], 2)}))


main()
