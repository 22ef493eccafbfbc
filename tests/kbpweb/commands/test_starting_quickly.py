import sys

import pytest
from click.testing import CliRunner

from kbpweb.cli import kbp
from tests.processes import KBP, Installation

APPS, SCIPY = "django.contrib.auth", "scipy"


@pytest.mark.parametrize(
    ("line", "unneeded"),
    [(line, APPS) for line in ("--help", "systems", "score -h")]
    + [(f"{name} -h", SCIPY) for name in ("backup", "import", "fill", "serve")],
)
def test_a_command_loads_only_what_it_needs(tmp_path, line, unneeded):
    result = Installation(tmp_path).run(*line.split(), program=[sys.executable, "-X", "importtime", *KBP])

    assert (result.returncode, "click" in result.stderr) == (0, True)
    assert unneeded not in result.stderr


def test_the_web_server_starts_without_scipy(tmp_path):
    result = Installation(tmp_path).run("-c", "import kbpweb.wsgi", program=[sys.executable, "-X", "importtime"])

    assert (result.returncode, "kbpweb.api" in result.stderr) == (0, True)
    assert SCIPY not in result.stderr


def test_the_help_describes_each_command():
    lines = [" ".join(line.split()) for line in CliRunner().invoke(kbp, "--help").stdout.splitlines()]

    assert "backup Write the whole installation to one new file." in lines
    assert [line.split()[0] for line in lines[lines.index("Commands:") + 1 :]] == kbp.list_commands(None)
