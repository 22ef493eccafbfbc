import re
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from extraction.reader.labels import Head
from extraction.reader.reader import SHIPPED, Reader
from extraction.reader.reading import Reading
from extraction.reader.window import FLOOR, trimmed
from extraction.records import Span
from extraction.slots import Kind

FILLER = "The rain went on for most of the week, and the river rose slowly. "


@pytest.fixture(scope="module")
def reader():
    return Reader()


def sentences(text):
    return [Span(*match.span()) for match in re.finditer(r"\S.*?(\.(?= |$)|$)", text)]


def span_of(words, text):
    return Span(text.index(words), text.index(words) + len(words))


def facts(reader, text, head=Head.SLOTS):
    relations = reader.read(text, sentences(text)).relations
    return {
        (r.subject.cut(text), r.slot, r.object.cut(text)) for r in relations if r.head == head and r.probability > 0.5
    }


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("Maria Okafor, 54, spoke on Monday.", ("Maria Okafor", "per:age", "54")),
        ("Maria Okafor died of cancer on 3 May 2019.", ("Maria Okafor", "per:cause_of_death", "cancer")),
        ("Maria Okafor died of cancer on 3 May 2019.", ("Maria Okafor", "per:date_of_death", "3 May 2019")),
        ("Police have charged Tom Reyes with fraud.", ("Tom Reyes", "per:charges", "fraud")),
        ("Finance Minister Ida Brandt resigned.", ("Ida Brandt", "per:title", "Finance Minister")),
        ("She studied at the University of Leeds.", ("She", "per:schools_attended", "University of Leeds")),
        ("In 1994 he founded Brightwater Foods.", ("Brightwater Foods", "org:founded_by", "he")),
        ("Tom Reyes came with his wife, Ana Costa.", ("Ana Costa", "per:spouse", "Tom Reyes")),
        ("Norvik Steel is a subsidiary of Halden Group.", ("Halden Group", "org:subsidiaries", "Norvik Steel")),
        ("Norvik Steel is based in Leeds.", ("Norvik Steel", "org:city_of_headquarters", "Leeds")),
    ],
)
def test_a_stated_fact_is_found(reader, text, fact):
    assert fact in facts(reader, text)


def test_names_that_merely_share_a_sentence_are_not_related(reader):
    assert facts(reader, "Tom Reyes criticised Ida Brandt and Norvik Steel on Monday.") == set()


def test_the_wiki_head_reads_across_sentences(reader):
    text = "Ida Brandt (born 4 June 1961) is a German painter. She was born in Bremen."
    assert ("Ida Brandt", "per:place_of_birth", "Bremen") in facts(reader, text, Head.WIKI)


def test_mentions_have_kinds(reader):
    text = "Ida Brandt, a lawyer, joined Norvik Steel in Oslo, Norway, in March 2004."
    assert {m.span.cut(text): m.kind for m in reader.read(text, sentences(text)).mentions} == {
        "Ida Brandt": Kind.PER,
        "lawyer": Kind.TITLE,
        "Norvik Steel": Kind.ORG,
        "Oslo": Kind.CITY,
        "Norway": Kind.COUNTRY,
        "March 2004": Kind.DATE,
    }


@pytest.mark.parametrize(
    ("words", "name"), [("She", "Maria Okafor"), ("Its", "Norvik Steel"), ("Mr Reyes", "Tom Reyes")]
)
def test_a_mention_is_linked_to_its_name(reader, words, name):
    text = (
        "Maria Okafor joined Norvik Steel with Tom Reyes. She is an engineer. Its base is Oslo. Mr Reyes is a lawyer."
    )
    links = [link for link in reader.read(text, sentences(text)).links if link.mention.overlaps(span_of(words, text))]
    assert max(links, key=lambda link: link.probability).antecedent.cut(text) == name


def test_the_company_is_an_organisation_linked_to_its_name(reader):
    text = "Norvik Steel makes rails. The company was founded in 1994."
    phrase = span_of("The company", text)
    reading = reader.read(text, sentences(text), [phrase])
    assert {mention.span: mention.kind for mention in reading.mentions}[phrase] == Kind.ORG
    assert [link.antecedent.cut(text) for link in reading.links if link.mention == phrase] == ["Norvik Steel"]
    assert "org:date_founded" in {relation.slot for relation in reading.relations if relation.subject == phrase}


def test_a_hint_is_scored_with_its_exact_span(reader):
    text = "Maria Okafor was born in Ibadan."
    hint = span_of("Okafor", text)
    unhinted, hinted = (reader.read(text, sentences(text), hints).relations for hints in ([], [hint]))
    assert hint not in {relation.subject for relation in unhinted}
    assert any(r.subject == hint and r.slot == "per:city_of_birth" and r.probability > 0.5 for r in hinted)


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("Queen consort of the", "Queen consort"),
        (", Tenet'", "Tenet"),
        ("Acme Inc.", "Acme Inc."),
        ("of", None),
        ("-", None),
    ],
)
def test_loose_ends_are_trimmed_from_a_mention(words, kept):
    span = trimmed(words + " more", Span(0, len(words)))
    assert (span and span.cut(words)) == kept


def test_only_the_given_sentences_are_read(reader):
    text = "Tom Reyes is a lawyer. Ida Brandt is a painter."
    reading = reader.read(text, sentences(text)[1:], [span_of("Tom Reyes", text)])
    assert [mention.span.cut(text) for mention in reading.mentions] == ["Ida Brandt", "painter"]


def test_a_long_document_gives_every_fact_once(reader):
    text = (FILLER + "Ida Brandt was born in Bremen. ") * 50
    relations = reader.read(text, sentences(text)).relations
    births = [r.object for r in relations if r.slot == "per:city_of_birth" and r.probability > 0.5]
    assert births == [Span(*match.span()) for match in re.finditer("Bremen", text)]


def test_the_end_of_an_endless_sentence_is_read(reader):
    text = FILLER.replace(".", ";") * 40 + "Ida Brandt was born in Bremen."
    assert ("Ida Brandt", "per:city_of_birth", "Bremen") in facts(reader, text)


def test_a_long_list_of_names_is_read_whole(reader):
    text = "They are " + "Tom Reyes, " * 70 + "and Ida Brandt, who was born in Bremen."
    assert any(r.object == span_of("Bremen", text) for r in reader.read(text, sentences(text)).relations)


@pytest.mark.parametrize("text", ["", " \n", "\u200b"])
def test_blank_text_gives_an_empty_reading(reader, text):
    assert reader.read(text, [Span(0, len(text))], [Span(0, len(text))]) == Reading([], [], [])


@settings(max_examples=40)
@given(
    words=st.lists(st.sampled_from(["Ida Brandt", "she", "married", "Oslo", ". ", "\ud800"]) | st.text(max_size=4)),
    hints=st.lists(st.builds(Span, st.integers(0, 40), st.integers(0, 40)), max_size=3),
)
@example(words=["Ida", "\ud800"], hints=[])
@example(words=["Ida Brandt"], hints=[Span(1, 1)])
def test_any_reading_is_consistent(reader, words, hints):
    text = " ".join(words)
    reading = reader.read(text, sentences(text), hints)
    spans = {mention.span for mention in reading.mentions}
    assert all(span.start < span.end for span in spans)
    for item in (*reading.links, *reading.relations):
        assert item[0] != item[1] and {item[0], item[1]} <= spans and FLOOR <= item.probability <= 1


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_it_starts_no_thread_and_reads_alike_after_a_fork():
    script = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
os.environ.pop("CI", None)  # onnxruntime may keep quiet there of its own accord.
from extraction.reader.reader import Reader
from extraction.reader.window import FLOOR, trimmed
from extraction.records import Span
reader, text = Reader(), ("Ida Brandt was born in Bremen.", [Span(0, 30)])
before = reader.read(*text)
assert before.relations and len(os.listdir("/proc/self/task")) == 1 and "torch" not in sys.modules
if not os.fork():
    os._exit(reader.read(*text) != before)
sys.exit(os.wait()[1] != 0)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0


def test_the_weights_fit_in_35_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 35_000_000
