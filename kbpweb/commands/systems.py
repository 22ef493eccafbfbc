import click

from extraction.systems import SYSTEMS


@click.command()
@click.option("--table-4", is_flag=True, help="Print the windows and scores of the IIRG hybrid's classifiers instead.")
def command(table_4: bool) -> None:
    """List the systems that --system can name."""
    from extraction.pipelines.registry import plugins, shipped_data

    if table_4:
        from extraction.training import iirg

        click.echo(iirg.table_4(shipped_data("iirg-hybrid")))
        return
    for system in SYSTEMS.values():
        click.echo(f"{system.name}\n  {system.description}\n  Pipelines: {', '.join(system.pipelines) or 'none'}")
        if system.takes_plugins and (names := [plugin.name for plugin in plugins()]):
            click.echo(f"  Plugins: {', '.join(names)}")
