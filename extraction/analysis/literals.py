"""Mentions of values that are not names: dates, titles, numbers, charges and the like."""

import datetime
import re

from extraction.analysis.finder import Finder
from extraction.analysis.model import Token
from extraction.names import given_name_gender
from extraction.records import Span
from extraction.slots import Kind
from extraction.values.dates import find_dates
from extraction.values.keys import URL
from extraction.values.numbers import NUMBER_WORDS, read_number
from extraction.words import words

_SCIENTIST = re.compile(r"[a-z]{3,}(ologist|physicist|chemist|ographer|etician|iatrist|iatrician)s?")
_WORKS_AND_BODIES = ("ORG", "WORK_OF_ART", "FAC", "GPE", "LOC", "EVENT", "PRODUCT", "LAW")
_LISTED_VALUES = (
    (Kind.IDEOLOGY, "ideology", None),
    (Kind.RELIGION, "religion", "religion_modifier"),
    (Kind.CHARGE, "charge", "charge_modifier"),
    (Kind.CAUSE, "cause", "cause_modifier"),
)


def find_addresses(finder: Finder) -> None:
    for token in finder.tokens:
        is_address = "." in token.text and token.text.islower() and URL.fullmatch(token.text)
        if is_address and finder.free(token.index, token.index + 1):
            finder.add(token.index, token.index + 1, Kind.URL, "rule")


def find_date_mentions(finder: Finder, written: datetime.date | None) -> None:
    start = finder.sentence.span.start
    for span, normal in find_dates(finder.sentence.span.cut(finder.text), written):
        first, stop = finder.sentence.covering(Span(start + span.start, start + span.end))
        in_name = finder.tokens[first].ner in ("ORG", "PERSON") and finder.same_tagged_name(first - 1)
        counts_people = stop - first == 1 and finder.sentence.word(stop) in ("employees", "people", "members", "staff")
        if finder.free(first, stop) and not (in_name and stop - first == 1) and not counts_people:
            finder.add(first, stop, Kind.DATE, "rule", normal)


def find_titles(finder: Finder) -> None:
    heads = [*finder.listed("title", "leader", plurals=True)]
    heads += [(t.index, t.index + 1) for t in finder.tokens if _SCIENTIST.fullmatch(t.lower)]
    # From the right, so that "general" in "general manager" is a modifier and not a title.
    for first, stop in sorted(heads, key=lambda head: (-head[1], head[0])):
        if finder.free(first, stop) and _is_title(finder, first, stop):
            plural = finder.tokens[stop - 1].tag.endswith("S")
            first = finder.with_modifiers(first, "title_modifier")
            while finder.free(first - 2, first) and finder.words[first - 2 : first] in (["co", "-"], ["vice", "-"]):
                first -= 2
            mention = finder.add(first, _with_portfolio(finder, stop), Kind.TITLE, "list")
            if plural and mention.stop == stop and not mention.text.endswith("ss"):
                mention.value = mention.text.removesuffix("s")


def _is_title(finder: Finder, first: int, stop: int) -> bool:
    last = finder.tokens[stop - 1]
    following = finder.tokens[stop] if stop < len(finder.tokens) else None
    if not last.capitalised:
        modifies_a_thing = following and last.dep in ("compound", "amod") and not following.capitalised
        return last.tag.startswith("N") and not (modifies_a_thing and following and following.tag.startswith("N"))
    if finder.tokens[first].ner == "PERSON" and finder.same_tagged_name(first - 1):  # Stephen King
        return finder.words[first - 1] in words("title_modifier")
    if following and following.capitalised:
        return _starts_person(finder, following) or following.lower in words("title") | words("honorific")
    if last.ner in _WORKS_AND_BODIES and finder.same_tagged_name(stop - 1):  # King's College
        return finder.words[stop] in ("of", "for", "and")
    named_after = last.ner in _WORKS_AND_BODIES and finder.same_tagged_name(first - 1)  # Burger King
    is_surname = last.ner == "PERSON" and stop - first == 1 and last.lower not in words("leader")
    return not is_surname and (not named_after or last.lower in words("leader") | words("portfolio_title"))


def _starts_person(finder: Finder, token: Token) -> bool:
    is_given_name = bool(given_name_gender(token.lower))
    return token.ner == "PERSON" or is_given_name or not finder.free(token.index, token.index + 1)


def _with_portfolio(finder: Finder, stop: int) -> int:
    """Take in "of Finance" after "Minister", but not "of France" after "Prime Minister"."""
    word = finder.sentence.word
    if word(stop - 1) not in words("portfolio_title") or word(stop) not in ("of", "for"):
        return stop
    if word(stop - 2) in ("prime", "first", "chief", "general"):
        return stop
    start = end = stop + 1 + (word(stop + 1) == "the")
    while (
        finder.free(end, end + 1) and finder.tokens[end].capitalised and finder.tokens[end].ner not in ("PERSON", "GPE")
    ):
        end += 1
    names_a_body = any(finder.words[index] in words("organisation_word") for index in range(start, end))
    return end if start < end <= start + 2 and not names_a_body else stop


def find_listed_values(finder: Finder) -> None:
    for kind, heads, modifiers in _LISTED_VALUES:
        for first, stop in sorted(finder.listed(heads), key=lambda head: (-head[1], head[0])):
            in_name = finder.tokens[stop - 1].ner in (*_WORKS_AND_BODIES, "PERSON") and (
                finder.same_tagged_name(first - 1) or finder.same_tagged_name(stop - 1)
            )
            if finder.free(first, stop) and not (in_name and kind != Kind.CAUSE):
                finder.add(finder.with_modifiers(first, modifiers) if modifiers else first, stop, kind, "list")


def find_numbers(finder: Finder) -> None:
    for token in finder.tokens:
        if token.text[0].isdigit() or token.lower in NUMBER_WORDS:
            for stop in range(token.index + 4, token.index, -1):
                phrase = " ".join(finder.words[token.index : stop])
                if finder.free(token.index, stop) and finder.words[stop - 1] != "-" and read_number(phrase) is not None:
                    finder.add(token.index, stop, Kind.NUMBER, "rule")
                    break
