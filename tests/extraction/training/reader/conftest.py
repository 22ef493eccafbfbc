import json

import pytest

from extraction.reader.model import TOKENIZER_FILE
from extraction.reader.reader import SHIPPED

TEXT = "Ida Brandt is a painter in Bremen. She married Tom Reyes, who knew Kofi Annan. Brandt is German."


def at(words):
    return [TEXT.index(words), TEXT.index(words) + len(words)]


def fact(subject, slot, value, required=True):
    return {"subject": at(subject), "entity": "Ida Brandt", "slot": slot, "object": at(value), "required": required}


@pytest.fixture(scope="session")
def tokenizer():
    return (SHIPPED / TOKENIZER_FILE).read_text("utf-8")


@pytest.fixture
def data(tmp_path):
    """A data folder in which the documents numbered 1 are trained on, and the others are held back."""
    slots = {
        "text": TEXT,
        "sentences": [[0, 34], [35, 78], [79, len(TEXT)]],
        "facts": [
            fact("Ida Brandt", "per:title", "painter"),
            fact("Ida Brandt", "per:cities_of_residence", "Bremen", required=False),
            fact("She", "per:spouse", "Tom Reyes"),
        ],
    }
    wiki = {
        "text": TEXT,
        "entities": [
            {"type": "PER", "mentions": [at("Ida Brandt"), [79, 85]]},
            {"type": "LOC", "mentions": [at("German")]},
            {"type": "PER", "mentions": [at("Tom Reyes")]},
        ],
        "facts": [{"subject": 0, "slot": "per:origin", "object": 1, "required": True}],
    }
    passage = {
        "doc": 1,
        "text": "In 1994 he founded Norvik Steel.",
        "annotated": ["FOUNDED_BY"],
        "facts": [{"property": "FOUNDED_BY", "subject": [19, 31], "object": [8, 10]}],
    }
    files = {
        "slots/train/annotations.jsonl": [slots | {"id": "WEB_1"}, slots | {"id": "WEB_2"}],
        "wiki/train/annotations.jsonl": [wiki | {"id": "WIKI_1"}, wiki | {"id": "WIKI_7"}],
        "knowledgenet/train/passages.jsonl": [
            passage | {"id": "1:0"},
            passage | {"id": "1:1", "text": TEXT[:34], "facts": []},
            passage | {"id": "14:0", "doc": 14},
        ],
    }
    for name, rows in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return tmp_path
