"""The training data, as collections with an answer key."""

import datetime
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from itertools import cycle, product
from pathlib import Path
from typing import Any

from extraction.formats.documents import read_documents_at
from extraction.formats.files import open_path
from extraction.formats.queries import read_queries_at
from extraction.names import organisation_core, same_name, shortens_person
from extraction.records import Document, Query, Response, Span
from extraction.slots import NAME_KINDS, SLOTS, Kind
from extraction.training.keys import Answer, AnswerKey, read_answer_key, spelling
from extraction.values.dates import read_date
from extraction.values.places import country_of
from extraction.words import words

Row = dict[str, Any]

_SURNAMES = ("Alder", "Brook", "Carver", "Dunne", "Eston", "Frayne", "Garrow", "Hale")
_TRADES = ("Steel", "Paper", "Shipping", "Foods", "Glass", "Textile")


@dataclass(frozen=True)
class Corpus:
    name: str
    documents: list[Document]
    queries: list[Query]
    key: AnswerKey
    # By document id and slot, where the text states a value. Empty if the key does not say.
    statements: Mapping[tuple[str, str], list[Span]] = field(default_factory=dict)
    weight: float = 1.0  # Of its labels, in the confidence model.

    def label(self, response: Response) -> bool | None:
        """As in TAC, a true value is wrong when its evidence does not state it."""
        label = self.key.label(response.query_id, response.slot, response.value)
        in_one_sentence = not {"sent_contain_QR", "sent_contain_ExQR"}.isdisjoint(response.features)
        if self.statements and not in_one_sentence and SLOTS[response.slot].kinds[0] in NAME_KINDS:
            return (
                None  # Statements were marked only within sentences. Origins and places stay wrong: they are guesses.
            )
        stated = self.statements.get((response.document_id, response.slot), ())
        return any(span.overlaps(response.evidence_span) for span in stated) if label and self.statements else label


def read_corpus(folder: Path) -> Corpus:
    """Read a folder that holds corpus.jsonl, queries.xml and key.jsonl."""
    documents: list[Document] = list(read_documents_at(folder / "corpus.jsonl"))
    name = folder.resolve().parent.name
    return Corpus(name, documents, read_queries_at(folder / "queries.xml"), read_answer_key(folder / "key.jsonl"))


def training_corpora(data: Path) -> list[Corpus]:
    by_source = defaultdict(list)
    with open_path(data / "slots" / "train" / "annotations.jsonl") as lines:
        for row in map(json.loads, lines):
            by_source[row["id"].split("_")[0].lower()].append(row)
    labelled_by_people = replace(read_corpus(data / "wiki" / "train"), weight=1.5)
    return [labelled_by_people, *(_from_annotations(name, rows) for name, rows in by_source.items())]


def _from_annotations(name: str, rows: list[Row]) -> Corpus:
    """Make a query of each entity that has a fact, and a key of the facts."""
    documents = [Document(row["id"], row["text"], date=_date_in_id(row["id"])) for row in rows]
    queries: dict[tuple[Kind, str], Query] = {}
    answers: dict[tuple[str, str], list[Answer]] = defaultdict(list)
    statements = defaultdict(list)
    for row, document in zip(rows, documents, strict=True):
        for kind, entity, fact, spellings in _facts(row, document):
            statements[document.id, fact["slot"]].append(Span(*fact["object"]))
            query = queries.get((kind, spelling(entity)))
            if query is None:
                start = document.text.find(entity)
                span = Span(start, start + len(entity)) if start >= 0 else None
                query = Query(f"{name}-{len(queries)}", entity, kind, document_id=document.id, span=span)
                queries[kind, spelling(entity)] = query
            _merge(answers[query.id, fact["slot"]], Answer(query.id, fact["slot"], spellings, fact["required"]))
    key = AnswerKey(SLOTS, (a for some in answers.values() for a in some))
    return Corpus(name, documents, list(queries.values()), key, dict(statements))


def unasserted_corpus() -> Corpus:
    """Sentences that only seem to state a fact, with a key that holds no answer."""
    lines = (files("extraction.training") / "data" / "unasserted.txt").read_text("utf-8").splitlines()
    people = (" ".join(name).title() for name in zip(cycle(sorted(words("male_name"))), cycle(_SURNAMES)))
    firms = (" ".join(name[::-1]) for name in product(("Group", "Company", "Corporation", "Ltd"), _TRADES, _SURNAMES))
    documents, queries = [], []
    for number, line in enumerate(line for line in lines if not line.startswith("#")):
        names = {"P": next(people), "R": next(people), "O": next(firms), "S": next(firms)}
        parts = re.split(r"\b([PROS])\b", line)
        documents.append(Document(f"unasserted-{number}", "".join(names.get(part, part) for part in parts)))
        kind = Kind.PER if parts[1] == "P" else Kind.ORG
        queries.append(Query(documents[-1].id, names[parts[1]], kind, document_id=documents[-1].id))
    return Corpus("unasserted", documents, queries, AnswerKey(SLOTS, ()))


def _facts(row: Row, document: Document) -> Iterator[tuple[Kind, str, Row, frozenset[str]]]:
    names: dict[Kind, set[str]] = {Kind.PER: set(), Kind.ORG: set()}
    for fact in row["facts"]:
        names[SLOTS[fact["slot"]].entity_type].add(fact["entity"] or Span(*fact["subject"]).cut(document.text))
    for fact in row["facts"]:
        slot = SLOTS[fact["slot"]]
        entity = fact["entity"] or _fullest(Span(*fact["subject"]).cut(document.text), slot.entity_type, names)
        value = Span(*fact["object"]).cut(document.text)
        spellings = value_spellings(slot.name, value, document.date)
        if slot.kinds[0] in names and not slot.name.endswith("alternate_names"):
            spellings |= {spelling(_fullest(value, slot.kinds[0], names))}
        if spelling(entity) and not (slot.entity_type == Kind.ORG and country_of(entity)):
            yield slot.entity_type, entity, fact, spellings


def value_spellings(slot: str, value: str, written: datetime.date | None = None) -> frozenset[str]:
    """The ways in which a response may give a known value."""
    kinds = SLOTS[slot].kinds
    forms = {
        value,
        read_date(value, written) if Kind.DATE in kinds else None,
        value.removesuffix("s") if Kind.TITLE in kinds else None,
        " ".join(organisation_core(value)) if Kind.ORG in kinds else None,
        country_of(value) if Kind.COUNTRY in kinds else None,
    }
    return frozenset(spelling(form) for form in forms if form)


def _fullest(name: str, kind: Kind, names: dict[Kind, set[str]]) -> str:
    fuller = [n for n in names[kind] if (shortens_person(name, n) if kind == Kind.PER else same_name(name, n, kind))]
    return max([name, *sorted(fuller)], key=len)


def _merge(answers: list[Answer], new: Answer) -> None:
    for position, old in enumerate(answers):
        if old.spellings & new.spellings:
            answers[position] = Answer(
                old.query_id, old.slot, old.spellings | new.spellings, old.required or new.required
            )
            return
    answers.append(new)


def _date_in_id(document_id: str) -> datetime.date | None:
    digits = re.search(r"_(\d{8})\.", document_id)
    return datetime.date.fromisoformat(digits[1]) if digits else None
