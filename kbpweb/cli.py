"""The `kbp` command, and manage.py. Each subcommand is the `command` of one module in kbpweb.commands."""

import ast
import os
import pkgutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.resources import files

import click
import django
from django.db import OperationalError

from extraction.errors import InputError
from kbpweb import commands
from kbpweb.local.errors import DISK_FULL, ServiceError, is_disk_full

_WITHOUT_DJANGO = ("score", "systems")  # Loading the apps would take most of their time.


class Subcommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(commands.__path__)
        return sorted(module.name.replace("_", "-") for module in modules if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        if cmd_name not in _WITHOUT_DJANGO:
            django.setup()
        return import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        outlines = [click.Command(name, help=_docstring(name)) for name in self.list_commands(ctx)]
        click.Group(commands=outlines).format_commands(ctx, formatter)


def _docstring(name: str) -> str | None:
    """Read from the source, because importing every command would load the whole product."""
    module = ast.parse((files(commands) / f"{name.replace('-', '_')}.py").read_bytes())
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    return ast.get_docstring(functions["command"])


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kbpweb")
def kbp() -> None:
    """Turn documents and a list of people and organisations into a reviewed knowledge base."""


@contextmanager
def _command_line() -> Iterator[None]:
    # Also where a script started us in the background, with Ctrl-C ignored.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    except (InputError, ServiceError) as error:
        sys.exit(f"Error: {error}")
    except OperationalError as error:
        sys.exit(f"Error: the database failed: {DISK_FULL if is_disk_full(error) else str(error).splitlines()[0]}")
    except OSError as error:
        if error.filename is not None:
            sys.exit(f"Error: {error.filename}: {error.strerror}")
        if is_disk_full(error):
            sys.exit(f"Error: {DISK_FULL}")
        raise


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "kbpweb.settings"  # Whichever project the shell is set up for.
    with _command_line():
        kbp()


def manage() -> None:
    """Run one of Django's commands with the database and the broker up."""
    from django.core.management import execute_from_command_line

    from kbpweb import services
    from kbpweb.local.folders import Home
    from kbpweb.local.supervisor import Supervisor

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kbpweb.settings")
    with _command_line(), Supervisor(Home.from_environment()) as supervisor:
        services.use_database(supervisor)
        services.use_broker(supervisor)
        execute_from_command_line()
