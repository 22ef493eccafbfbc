import pytest
from click.testing import CliRunner

from kbpweb.commands import _progress, systems
from kbpweb.runs.models import Run


@pytest.mark.parametrize(("state", "is_cancelled"), [(Run.State.RETRIEVING, True), (Run.State.DONE, False)])
def test_ctrl_c_says_that_it_cancelled_the_run_only_if_it_did(collection, monkeypatch, capsys, state, is_cancelled):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(_progress, "wait_for", interrupt)
    run = Run.objects.create(collection=collection, state=state)

    with pytest.raises(KeyboardInterrupt):
        _progress.follow(run)

    run.refresh_from_db()
    assert run.state == (Run.State.CANCELLED if is_cancelled else state)
    assert (f"{run} is cancelled. What it has read stays in “{collection}”" in capsys.readouterr().err) == is_cancelled


def test_a_plugin_is_listed_under_the_system_that_runs_it(tmp_path, monkeypatch):
    (record := tmp_path / "my_package-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: my-package\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[kbpweb.pipelines]\nletters = my_package:Letters\n")
    monkeypatch.syspath_prepend(tmp_path)

    lines = CliRunner().invoke(systems.command).output.splitlines()

    assert (lines[0], lines[3], lines.count(lines[3])) == ("default", "  Plugins: letters", 1)
