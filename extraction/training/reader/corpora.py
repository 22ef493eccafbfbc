"""The three training sets, read into one form."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from extraction.reader.candidates import Layer, layer_of
from extraction.reader.labels import KINDS, Head, Kinds
from extraction.records import Span
from extraction.slots import PLACE_KINDS, SLOTS, Kind
from extraction.training.split import held_back

_ANY_KIND: Kinds = frozenset(KINDS)
_WIKI_KINDS: dict[str, Kinds] = {
    "PER": frozenset({Kind.PER}),
    "ORG": frozenset({Kind.ORG}),
    "TIME": frozenset({Kind.DATE}),
    "NUM": frozenset({Kind.NUMBER}),
    "LOC": frozenset({*PLACE_KINDS, Kind.NATIONALITY, None}),
    "MISC": frozenset({Kind.NATIONALITY, Kind.RELIGION, Kind.IDEOLOGY, None}),
}
_ORG_PROPERTIES = {"CEO", "DATE_FOUNDED", "FOUNDED_BY", "HEADQUARTERS", "SUBSIDIARY_OF"}
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)\s+(?=[A-Z\"“])")


@dataclass
class Gold:
    """A labelled mention. Where the labels leave its kind open, there are several."""

    span: Span
    kinds: Kinds
    layer: Layer
    entity: str | None = None


class Statement(NamedTuple):
    subject: int  # Indexes of mentions.
    name: str
    value: int
    required: bool  # A doubtful statement is neither taught nor denied.


@dataclass
class Text:
    id: str
    head: Head
    text: str
    sentences: list[Span]
    mentions: list[Gold]
    statements: list[Statement]
    annotated: list[str] = field(default_factory=list)  # The KnowledgeNet properties that were looked for.


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def passage_held_back(passage: dict[str, Any]) -> bool:
    """Only one threshold is chosen on these, so few are needed."""
    return held_back(str(passage["doc"]), one_in=12)


def training_texts(data: Path) -> Iterator[Text]:
    unseen = []
    for folder, convert in (("slots", _from_slots), ("wiki", _from_wiki)):
        for row in read_lines(data / folder / "train" / "annotations.jsonl"):
            if held_back(row["id"]):
                unseen.append(row["text"])
            else:
                yield convert(row)
    unseen_text = "\n".join(unseen)
    for row in read_lines(data / "knowledgenet" / "train" / "passages.jsonl"):
        if not passage_held_back(row) and row["text"] not in unseen_text:
            yield _from_knowledgenet(row)


def _mentions(text: str, roles: dict[Span, list[Kinds]]) -> list[Gold]:
    """Give each span the kinds that suit all of its roles."""
    agreed = {span: _ANY_KIND.intersection(*kinds) or frozenset().union(*kinds) for span, kinds in roles.items()}
    return [Gold(span, kinds, layer_of(span.cut(text), kinds)) for span, kinds in agreed.items()]


def _statements(facts: list[dict[str, Any]], key: str, mentions: list[Gold]) -> list[Statement]:
    index = {mention.span: number for number, mention in enumerate(mentions)}
    return [
        Statement(index[Span(*fact["subject"])], fact[key], index[Span(*fact["object"])], fact.get("required", True))
        for fact in facts
    ]


def _from_slots(row: dict[str, Any]) -> Text:
    text = row["text"]
    roles: dict[Span, list[Kinds]] = defaultdict(list)
    entities: dict[Span, str] = {}
    for fact in row["facts"]:
        slot = SLOTS[fact["slot"]]
        roles[Span(*fact["subject"])].append(frozenset({slot.entity_type}))
        roles[Span(*fact["object"])].append(frozenset(slot.kinds[:1] if slot.name == "per:origin" else slot.kinds))
        if fact["entity"]:
            entities[Span(*fact["subject"])] = fact["entity"]
            if slot.name.endswith("alternate_names"):
                entities.setdefault(Span(*fact["object"]), fact["entity"])
    mentions = _mentions(text, roles)
    names = set(entities.values())
    for mention in mentions:
        words = mention.span.cut(text)
        mention.entity = entities.get(mention.span, words if words in names else None)
    statements = _statements(row["facts"], "slot", mentions)
    # The labels never have a pronoun as a filler, but "his wife Ann" says who Ann's spouse is.
    statements += [
        Statement(value, inverse, subject, required)
        for subject, name, value, required in statements
        if (inverse := SLOTS[name].inverse) and mentions[subject].layer != Layer.NAME
    ]
    _add_repeated_names(text, mentions)
    return Text(row["id"], Head.SLOTS, text, [Span(*span) for span in row["sentences"]], mentions, statements)


def _add_repeated_names(text: str, mentions: list[Gold]) -> None:
    """Only mentions in facts are labelled, but a pronoun needs the entity's full name wherever it stands."""
    kinds = {mention.entity: mention.kinds for mention in mentions if mention.entity}
    for name in sorted(kinds, key=len, reverse=True):
        for match in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w| [A-Z])", text):
            span = Span(*match.span())
            if not any(span.overlaps(mention.span) for mention in mentions):
                mentions.append(Gold(span, kinds[name], Layer.NAME, name))


def _from_wiki(row: dict[str, Any]) -> Text:
    mentions: list[Gold] = []
    first_mention = []
    for number, entity in enumerate(row["entities"]):
        first_mention.append(len(mentions))
        kinds = _WIKI_KINDS[entity["type"]]
        mentions += [Gold(Span(*span), kinds, Layer.NAME, str(number)) for span in entity["mentions"]]
    statements = [
        Statement(first_mention[fact["subject"]], fact["slot"], first_mention[fact["object"]], fact["required"])
        for fact in row["facts"]
    ]
    starts = [0, *(match.end() for match in _SENTENCE_BREAK.finditer(row["text"]))]
    sentences = list(map(Span, starts, [*starts[1:], len(row["text"])]))
    return Text(row["id"], Head.WIKI, row["text"], sentences, mentions, statements)


def _from_knowledgenet(row: dict[str, Any]) -> Text:
    roles: dict[Span, list[Kinds]] = defaultdict(list)
    for fact in row["facts"]:
        roles[Span(*fact["subject"])].append(frozenset({Kind.ORG if fact["property"] in _ORG_PROPERTIES else Kind.PER}))
        roles[Span(*fact["object"])].append(frozenset({Kind.DATE}) if "DATE" in fact["property"] else _ANY_KIND)
    mentions = _mentions(row["text"], roles)
    statements = _statements(row["facts"], "property", mentions)
    sentences = [Span(0, len(row["text"]))]
    return Text(row["id"], Head.KNOWLEDGENET, row["text"], sentences, mentions, statements, row["annotated"])
