"""python -m benchmarks.coreference GUM.conllu.gz"""

import gzip
import json
import math
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.gum import GoldMention, read_gum
from extraction.analysis.analyse import analyse
from extraction.analysis.model import Analysis, Form, Mention
from extraction.analysis.parser import Parser
from extraction.evaluation.metrics import Score
from extraction.extractor import shipped_reader
from extraction.names import is_acronym_of
from extraction.records import Span
from extraction.slots import Kind
from extraction.training.split import held_back
from kbpweb.local import packages

_PERSONAL = ("he", "him", "his", "she", "her")
_IMPERSONAL = ("it", "its", "they", "them", "their")
_CONTEXT = 160


class Group(StrEnum):
    HE_SHE = "he_she"
    IT_THEY = "it_they_the_company"
    SHORT_NAME = "short_names"  # One word of a longer name, or an acronym.


class Link(NamedTuple):
    """A mention that GUM links to a name, or that we do."""

    group: Group
    span: Span
    given: str  # The name that we linked it to, if any.
    wanted: str  # The name that GUM links it to, if any.
    error: str  # Empty if the link is right.


def compare(analysis: Analysis, gold: list[GoldMention]) -> Iterator[Link]:
    text = analysis.document.text
    names = _names(text, gold)
    wanted = {g: group for g in gold if g.entity in names and (group := _gold_group(text, g, names[g.entity]))}
    ours = [(mention, _counterpart(mention.span, gold)) for s in analysis.sentences for mention in s.mentions]
    for mention, theirs in ours:
        if not (mention.entity and (group := _our_group(mention))):
            continue
        full = next((name for name in mention.entity.names if name.text == mention.entity.name), mention)
        antecedent = _counterpart(full.span, gold)
        right = bool(theirs and antecedent and theirs.entity == antecedent.entity)
        if theirs in wanted:
            error = "" if right else "linked to the wrong one"
            yield Link(wanted.pop(theirs), mention.span, full.text, names[theirs.entity][0], error)
        elif not right:  # A right link outside the three groups neither earns nor costs.
            meant = f"another {theirs.type}" if theirs else "no mention"
            yield Link(group, mention.span, full.text, "", f"linked, where GUM has {meant}")
    read_as = {theirs: mention.kind for mention, theirs in ours}
    for missed, group in wanted.items():
        error = f"{missed.type} not linked" + (f", read as {read_as[missed]}" if missed in read_as else "")
        yield Link(group, missed.head.span, "", names[missed.entity][0], error)


def _names(text: str, gold: list[GoldMention]) -> dict[int, list[str]]:
    names = defaultdict(list)
    for mention in gold:
        if mention.name and mention.type in ("person", "organization"):
            names[mention.entity].append(mention.name.cut(text))
    return names


def _gold_group(text: str, mention: GoldMention, names: list[str]) -> Group | None:
    if mention.name:
        short = mention.name.cut(text)
        shortens = any(" " in name and (short in name.split() or is_acronym_of(short, name)) for name in names)
        return Group.SHORT_NAME if shortens else None
    words = mention.span.cut(text).lower().removesuffix("'s").removesuffix("’s").split()
    if len(words) == 1 and words[0] in _PERSONAL:
        return Group.HE_SHE
    is_pronoun = len(words) == 1 and words[0] in _IMPERSONAL
    is_phrase = len(words) == 2 and words[0] in ("the", "this") and mention.head.relation != "appos"
    return Group.IT_THEY if mention.type == "organization" and (is_pronoun or is_phrase) else None


def _our_group(mention: Mention) -> Group | None:
    if mention.form == Form.NAME:
        is_short = mention.entity and " " not in mention.text and " " in mention.entity.name
        return Group.SHORT_NAME if is_short else None
    if mention.kind == Kind.ORG:
        return Group.IT_THEY
    return Group.HE_SHE if mention.form == Form.PRONOUN else None


def _counterpart(span: Span, gold: list[GoldMention]) -> GoldMention | None:
    """GUM's mention of the same words. Its mentions are whole phrases, and nest."""
    touching = (g for g in gold if (g.name or g.head.span).overlaps(span))

    def fit(mention: GoldMention) -> tuple[int, int]:
        shared = min(mention.span.end, span.end) - max(mention.span.start, span.start)
        return shared, mention.span.start - mention.span.end

    return max(touching, key=fit, default=None)


def scores(links: list[Link]) -> dict[Group, Score]:
    totals = dict.fromkeys(Group, Score())
    for link in links:
        totals[link.group] += Score(not link.error, bool(link.given), bool(link.wanted))
    return totals


def _print_errors(links: list[tuple[Link, str]], examples: int) -> None:
    kinds = defaultdict(list)
    for link, text in links:
        if link.error:
            kinds[link.group, link.error].append((link, text))
    for (group, error), found in sorted(kinds.items(), key=lambda kind: -len(kind[1])):
        click.echo(f"{len(found)} {group}: {error}")
        for link, text in found[:: math.ceil(len(found) / examples)]:
            start, end = link.span
            marked = f"{text[max(start - _CONTEXT, 0) : start]}[{text[start:end]}]{text[end : end + _CONTEXT // 4]}"
            passage = " ".join(marked.split())
            click.echo(f"    {passage} | ours: {link.given or '-'} | GUM: {link.wanted or '-'}")


@click.command()
@click.argument("source", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--errors", type=click.IntRange(1), help="Study the other half, with this many examples of each error.")
@click.option("--reader/--no-reader", default=True, help="With the neural reader, as in the default system.")
def main(source: Path, errors: int | None, reader: bool) -> None:
    """Measure how often pronouns, phrases and short names are linked to the right named person or organisation.

    The figures are for one half of GUM's documents, whose errors are never shown.
    """
    try:
        corpus = list(read_gum(gzip.decompress(source.read_bytes()).decode()))
    except (OSError, EOFError, ValueError, IndexError) as error:
        raise click.ClickException(f"{source}: not gzipped CoNLL-U with GUM's coreference") from error
    half = [(document, gold) for document, gold in corpus if held_back(document.id, 2) != bool(errors)]
    if not half:
        raise click.ClickException(f"{source}: no documents in this half")
    parses = Parser(packages.installed_spacy_model()).parse(document for document, _ in half)
    links = [
        (link, document.text)
        for (document, gold), parse in zip(half, parses, strict=True)
        for link in compare(analyse(document, parse, reader=shipped_reader() if reader else None), gold)
    ]
    if errors:
        _print_errors(links, errors)
    figures = {
        group: {"wanted": score.wanted} | {name: round(figure, 3) for name, figure in score.figures().items()}
        for group, score in scores([link for link, _ in links]).items()
    }
    click.echo(json.dumps({"half": "studied" if errors else "held back", "documents": len(half), **figures}))


if __name__ == "__main__":
    main()
