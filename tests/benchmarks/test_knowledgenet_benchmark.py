import json

import pytest
from click.testing import CliRunner

from benchmarks.knowledgenet import main


def run(folder, content):
    (folder / "in.jsonl").write_text(content, "utf-8")
    return CliRunner().invoke(main, [str(folder / "in.jsonl"), str(folder / "out.jsonl")])


def test_each_passage_gets_a_line_of_facts(tmp_path):
    result = run(tmp_path, '\ufeff{"id": "a", "text": "She studied at Yale University."}\r\n\n{"id": "b", "text": ""}')
    assert result.exit_code == 0
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert second == {"id": "b", "facts": []}
    assert {"property": "EDUCATED_AT", "subject": [0, 3], "object": [15, 30]} in first["facts"]


@pytest.mark.parametrize("line", ["{", '{"id": "a"}', '{"id": "a", "text": 3}', "[]"])
def test_a_bad_line_is_named_and_nothing_is_written(tmp_path, line):
    assert "line 2: not JSON" in run(tmp_path, '{"id": "a", "text": "x"}\n' + line).output
    assert not (tmp_path / "out.jsonl").exists()
