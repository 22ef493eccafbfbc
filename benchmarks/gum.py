"""Reads the text and the coreference of the GUM corpus from CoNLL-U."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from extraction.records import Document, Span

_BRACKET = re.compile(r"\((?P<opens>\d+)-(?P<type>\w+)[^()]*(?P<alone>\))?|(?P<closes>\d+)\)")
_NAME_RELATIONS = ("flat", "compound", "amod", "nmod")


class Word(NamedTuple):
    number: int
    span: Span
    is_name: bool
    head: int
    relation: str


@dataclass(frozen=True)
class GoldMention:
    entity: int
    type: str  # "person", "organization", "place" and so on.
    span: Span
    head: Word
    name: Span | None  # The proper name at its head, without titles or descriptions.


def read_gum(conllu: str) -> Iterator[tuple[Document, list[GoldMention]]]:
    for part in conllu.split("# newdoc id = ")[1:]:
        identifier, _, body = part.partition("\n")
        text, mentions = "", []
        for block in body.strip().split("\n\n"):
            if text and "# newpar" in block:
                text = text.rstrip() + "\n\n"
            text, found = _read_sentence(text, [line.split("\t") for line in block.split("\n") if line[0] != "#"])
            mentions += found
        yield Document(identifier, text), mentions


def _read_sentence(text: str, rows: list[list[str]]) -> tuple[str, list[GoldMention]]:
    words: list[Word] = []
    opened, ranges = defaultdict(list), []
    spaced: dict[int, bool] = {}  # For the words of a contraction, whether a space follows.
    for number, form, _, _, tag, _, head, relation, _, notes in rows:
        space = "SpaceAfter=No" not in notes
        if "-" in number:
            first, last = map(int, number.split("-"))
            spaced |= {inner: space and inner == last for inner in range(first, last + 1)}
        elif "." not in number:
            span = Span(len(text), len(text) + len(form))
            words.append(Word(int(number), span, tag.startswith("NNP"), int(head), relation))
            text += form + " " * spaced.get(int(number), space)
        brackets = next((note for note in notes.split("|") if note.startswith("Entity=")), "")
        for bracket in _BRACKET.finditer(brackets):
            if bracket["opens"]:
                opened[bracket["opens"]].append((bracket["type"], len(words) - 1))
            if bracket["alone"] or bracket["closes"]:
                entity = bracket["opens"] or bracket["closes"]
                ranges.append((int(entity), *opened[entity].pop(), len(words)))
    return text, [_mention(entity, kind, words[first:stop]) for entity, kind, first, stop in ranges]


def _mention(entity: int, kind: str, words: list[Word]) -> GoldMention:
    head = next(word for word in words if not words[0].number <= word.head <= words[-1].number)
    # In "spokeswoman Ann Lee" the name hangs from the head.
    naming = (w for w in words if w.is_name and w.head == head.number and w.relation in ("flat", "appos"))
    core = head if head.is_name else next(naming, head)
    attached = [w for w in words if w is core or (w.head == core.number and w.relation in _NAME_RELATIONS)]
    parts = [word for word in attached if word.is_name and core.is_name]
    name = Span(parts[0].span.start, parts[-1].span.end) if parts else None
    return GoldMention(entity, kind, Span(words[0].span.start, words[-1].span.end), head, name)
