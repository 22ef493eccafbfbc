import re
from pathlib import Path

import pytest

from extraction.confidence.corpus_features import add_corpus_features
from extraction.errors import InputError
from extraction.external import adopt
from extraction.library import Document, Kind, Query, combine, fill_slots, respond
from extraction.records import Response, Span
from extraction.retrieval import MemoryIndex
from extraction.systems import SYSTEMS, shipped_model

MANUAL = (Path(__file__).parents[2] / "docs" / "extending.md").read_text("utf-8")
NOTEBOOK, PIPELINE = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
ANNA = Query("q", "Anna Holm", Kind.PER)


def test_the_notebook_example_runs(spacy_model, capsys):
    exec(NOTEBOOK, {})

    printed = {line.rsplit(" ", 1)[0] for line in capsys.readouterr().out.splitlines()}
    assert printed >= {"per:city_of_birth Toronto", "per:spouse Peter Lind"}


@pytest.mark.parametrize(
    ("documents", "queries", "system", "message"),
    [
        ([Document("d", "One."), Document("d", "Two.")], [ANNA], "default", "d: several documents have this id"),
        ([], [ANNA, Query("q", "Bo Marsh", Kind.PER)], "default", "q: several queries have this id"),
        ([], [ANNA], "best", "best: there is no such system; choose one of default, reader"),
    ],
)
def test_a_mistaken_call_says_what_is_wrong(documents, queries, system, message):
    with pytest.raises(InputError, match=message):
        fill_slots(documents, queries, system=system)


@pytest.fixture
def installed_example(tmp_path, monkeypatch):
    (tmp_path / "my_package.py").write_text(PIPELINE)
    (record := tmp_path / "my_package-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: my-package\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[kbpweb.pipelines]\nletters = my_package:Letters\n")
    monkeypatch.syspath_prepend(tmp_path)


@pytest.mark.parametrize(("system", "expected"), [("default", [("per:title", "physician")]), ("nyu", [])])
def test_an_installed_pipeline_joins_the_default_system_only(installed_example, parser, system, expected):
    responses = respond([Document("d", "We asked Anna Holm, M.D., for advice.")], [ANNA], SYSTEMS[system], parser)

    assert [(response.slot, response.value) for response in responses if response.pipeline == "letters"] == expected


def test_an_imported_response_gets_local_features_or_a_flag(parser):
    document = Document("d", "Anna Holm works for Nokia.")
    found, invented = (
        Response("q", "per:employee_or_member_of", value, "d", span, Span(0, 0), Span(0, 26), "llm", 0.9)
        for value, span in (("Nokia", Span(20, 25)), ("Volvo", Span(0, 0)))
    )

    adopt([found, invented], document, next(parser.parse([document])), [ANNA])

    assert {"pipeline_name=llm", "pipeline_score=llm", "shortest_dpath=<subj work >for"} <= found.features.keys()
    assert "flag=value not in the document" in invented.features.keys() - found.features.keys()


@pytest.mark.parametrize("system", ["default", "reader", "imported"])
@pytest.mark.parametrize(("text", "span"), [("Anna Holm sang.", Span(0, 0)), ("Per Moe, a pilot, sang.", Span(11, 16))])
def test_an_imported_response_without_evidence_is_never_an_answer(parser, system, text, span):
    document = Document("d", text)
    invented = Response("q", "per:title", "pilot", "d", span, Span(0, 0), Span(0, len(text)), "llm")
    adopt([invented], document, next(parser.parse([document])), [ANNA])
    add_corpus_features([invented], [ANNA], MemoryIndex([document]))

    (fill,) = combine([invented], shipped_model(system), SYSTEMS[system].voting)

    assert fill.status == "unsure" and fill.confidence < 0.1
