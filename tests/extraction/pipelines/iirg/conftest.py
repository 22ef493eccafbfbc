import json

import pytest

from extraction.analysis.analyse import analyse
from extraction.pipelines.iirg import PIPELINES
from extraction.records import Document, Query
from extraction.slots import SLOTS, Kind
from extraction.training.corpora import value_spellings
from extraction.training.iirg import LEARNERS
from extraction.training.keys import Answer, AnswerKey
from extraction.training.lessons import Lesson


@pytest.fixture(scope="package")
def read(parser):
    """Analyse a text for one query."""

    def read(text, name, kind=Kind.PER, document_id="d"):
        document = Document(document_id, text)
        return analyse(document, next(parser.parse([document])), [Query("q", name, kind)])

    return read


@pytest.fixture(scope="package")
def teach(read):
    """Make lessons of (text, the target's name, {slot: its one correct value})."""

    def teach(cases):
        lessons = []
        for number, (text, name, facts) in enumerate(cases):
            answers = [
                Answer("q", slot, frozenset(value_spellings(slot, value)), True) for slot, value in facts.items()
            ]
            lessons.append(Lesson(read(text, name, document_id=f"lesson-{number}"), AnswerKey(SLOTS, answers)))
        return lessons

    return teach


@pytest.fixture(scope="package")
def train():
    """Train a pipeline, passing its data through JSON as the shipped files do."""
    return lambda name, lessons: PIPELINES[name](json.loads(json.dumps(LEARNERS[name](lessons), allow_nan=False)))


@pytest.fixture(scope="package")
def lives(teach):
    """Short lives, in which only the verb tells a birth from a death or any other event."""
    people = [f"{given} {surname}" for given in ("John", "Peter", "David") for surname in ("Smith", "Brown", "Wilson")]
    cases = []
    for number, name in enumerate(people * 2):
        born, died = 1900 + number, 1970 + number
        events = {"was born": born, "was seen": born + 25, "travelled": born + 45, "died": died}
        text = f"{name} is famous. " + " ".join(f"{name} {event} in {year}." for event, year in events.items())
        cases.append((text, name, {"per:date_of_birth": str(born), "per:date_of_death": str(died)}))
    return teach(cases)
