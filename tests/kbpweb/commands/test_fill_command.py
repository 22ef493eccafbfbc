import json
from contextlib import nullcontext
from importlib import import_module

import pytest
from click.testing import CliRunner

from extraction.errors import InputError
from kbpweb.cli import kbp
from kbpweb.corpus.models import Collection, Document
from kbpweb.review.judging import judge
from kbpweb.runs.starting import start_run
from tests.factories import make_user


@pytest.fixture
def call(worker, tmp_path, monkeypatch):
    """Call `kbp` in a folder of sample files. The test's own database and worker stand for the installation's."""
    for name in "fill", "import":
        monkeypatch.setattr(import_module(f"kbpweb.commands.{name}"), "running", lambda **options: nullcontext())
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "oslo.jsonl": json.dumps({"id": "d1", "text": "Ada Quill was born in Oslo."}),
        "bergen.jsonl": json.dumps({"id": "d1", "text": "Ada Quill was born in Bergen. Bo Marsh, 44, agreed."}),
        "broken.jsonl": '{"id": "d2", "text": "Fine."}\n{oops',
        "ada.csv": "id,name,type\nQ1,Ada Quill,PER",
        "bo.csv": "id,name,type\nQ1,Bo Marsh,PER",
        "broken.xml": "<kbpslotfill><query",
        "folder/paris.txt": "Ada Quill died in Paris.",
        "folder/scan.pdf": "not a PDF",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return lambda line: CliRunner().invoke(kbp, line.split(), catch_exceptions=False)


def fills(path):
    rows = [line.split("\t") for line in path.read_text().splitlines()]
    return {(row[1], row[4]) for row in rows if row[3] != "NIL"}


def test_it_writes_a_line_for_every_slot_and_names_the_files_it_could_not_read(call, tmp_path):
    result = call("fill --corpus oslo.jsonl --corpus folder --queries ada.csv --out run.tsv")

    assert {("per:city_of_birth", "Oslo"), ("per:city_of_death", "Paris")} <= fills(tmp_path / "run.tsv")
    assert len({line.split("\t")[1] for line in (tmp_path / "run.tsv").read_text().splitlines()}) == 25
    assert "Not read: folder/scan.pdf: " in result.stderr


def test_the_files_ending_chooses_the_format_unless_one_is_named(call, tmp_path):
    call("fill --collection Lives --corpus oslo.jsonl --queries ada.csv --out fills.CSV")
    call("fill --collection Lives --out run.csv --format tac2013")
    call("fill --collection Lives --out run.txt")

    assert (tmp_path / "fills.CSV").read_text("utf-8-sig").startswith("query_id,name,type,slot,value,")
    assert ("per:city_of_birth", "Oslo") in fills(tmp_path / "run.csv") & fills(tmp_path / "run.txt")


def test_it_names_the_queries_that_got_nothing(call):
    result = call("fill --corpus oslo.jsonl --queries bo.csv --out run.tsv")

    assert "Nothing was found for Bo Marsh. " in result.stderr


def test_calls_with_the_same_ids_do_not_mix(call, tmp_path):
    call("fill --system nyu --corpus oslo.jsonl --corpus folder --queries ada.csv --out 1.tsv")
    call("fill --system nyu --corpus bergen.jsonl --queries ada.csv --out 2.tsv")
    call("fill --system nyu --corpus bergen.jsonl --queries bo.csv --out 3.tsv")

    assert {value for _, value in fills(tmp_path / "2.tsv")} & {"Oslo", "Paris", "Bergen", "44"} == {"Bergen"}
    assert fills(tmp_path / "3.tsv") == {("per:age", "44")}


def test_a_named_collection_grows_and_its_judgments_count(call, tmp_path):
    call("import Lives --corpus oslo.jsonl --queries ada.csv")
    call("fill --collection Lives --out 1.tsv")
    judge(Collection.objects.get().fills.get(slot="per:city_of_birth"), make_user(), "wrong")

    result = call("fill --collection Lives --corpus folder --out 2.tsv")

    assert "1 had to be read" in result.stderr
    assert fills(tmp_path / "1.tsv") - fills(tmp_path / "2.tsv") == {("per:city_of_birth", "Oslo")}
    assert ("per:city_of_death", "Paris") in fills(tmp_path / "2.tsv")


def test_a_missing_or_malformed_file_gets_one_line_and_stores_nothing(call, tmp_path):
    for arguments, start in {
        "--corpus missing.jsonl --queries ada.csv --out run.tsv": "missing.jsonl: no such file",
        "--corpus oslo.jsonl --queries missing.csv --out run.tsv": "missing.csv: no such file",
        "--corpus oslo.jsonl --corpus broken.jsonl --queries ada.csv --out run.tsv": "broken.jsonl, line 2: ",
        "--corpus oslo.jsonl --queries broken.xml --out run.tsv": "broken.xml",
        "--corpus oslo.jsonl --corpus bergen.jsonl --queries ada.csv --out run.tsv": 'bergen.jsonl: the id "d1"',
        "--corpus oslo.jsonl --queries ada.csv --out nowhere/run.tsv": "nowhere/run.tsv: cannot be written",
        "--corpus oslo.jsonl --queries ada.csv --out ada.csv": "ada.csv: is also an input",
    }.items():
        with pytest.raises(InputError) as raised:
            call(f"fill {arguments}")
        assert str(raised.value).startswith(start) and "\n" not in str(raised.value)

    assert not (Collection.objects.exists() or Document.objects.exists() or (tmp_path / "run.tsv").exists())


def test_a_run_left_going_is_waited_for(call, tmp_path):
    call("import Lives --corpus oslo.jsonl --queries ada.csv")
    start_run(Collection.objects.get())

    call("fill --collection Lives --out run.tsv")

    assert ("per:city_of_birth", "Oslo") in fills(tmp_path / "run.tsv")
