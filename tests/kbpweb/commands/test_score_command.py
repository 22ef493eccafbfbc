import pytest
from click.testing import CliRunner

from kbpweb.commands.score import command

FILES = {
    "key": "1 Q:per:title D1 1 1 mayor\n2 Q:per:age D1 1 2 51\n",
    "run": "Q per:title r D2 Mayor\n",
    "queries.csv": "id,name,type\nQ,Ada Quill,PER\n",
    "slots": "Q:per:title\nQ:per:age\n",
}


@pytest.fixture
def score(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)
    return lambda options: CliRunner().invoke(command, f"--key key --responses run {options}", catch_exceptions=False)


def test_notes_say_why_the_score_may_mislead(score):
    result = score("")

    assert result.stdout.endswith("precision 0/1 = 0.0000  recall 0/1 = 0.0000  F1 0.0000\n")
    assert "needs --anydoc" in result.stderr
    assert "raises its recall" in result.stderr


@pytest.mark.parametrize("scope", ["--queries queries.csv", "--slots slots"])
def test_flags_and_scope_reach_the_scorer(score, scope):
    result = score(f"--anydoc --nocase --by-slot {scope}")

    assert [" ".join(line.split()) for line in result.stdout.splitlines()[-3:]] == [
        "per:age precision 0/0 = 0.0000 recall 0/1 = 0.0000 F1 0.0000",
        "per:title precision 1/1 = 1.0000 recall 1/1 = 1.0000 F1 1.0000",
        "Official (2011) precision 1/1 = 1.0000 recall 1/2 = 0.5000 F1 0.6667",
    ]
    assert result.stderr == ""
