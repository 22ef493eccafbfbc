"""Groups a document's names into entities: short forms, acronyms and stated aliases."""

import re
from collections import defaultdict
from collections.abc import Sequence

from extraction.analysis.model import Entity, Mention, Sentence
from extraction.names import acronyms, given_name_gender, is_acronym_of, organisation_core, person_name, shortens_person
from extraction.slots import NAME_KINDS, Kind
from extraction.words import KIN_LISTS, words

_ALIAS_CUE = re.compile(
    r"(?:\([^()]*\) )?(?:[,(;] )?(?:(?:who|which) )?(?:(?:is|was|are|were|has been|had been) )?"
    r"(?:(?:also|better|best|often|sometimes|now|then|later|more|most|otherwise|\w+ly) )*"
    r"(?:(?:known|referred to|abbreviated|credited|trading|perform(?:s|ed|ing)|doing business|styli[sz]ed)"
    r"(?: \w+ly)?(?: in \w+)? as"
    r"|(?:known|goes|went) by (?:\w+ ){1,3}name(?: ,)?|change[ds] \w+ name to|renamed(?: to| as)?|nicknamed"
    r"|abbreviated|alias|aka|a\.k\.a\.?|n[ée]e|formerly|(?:whose )?real name(?: is| was)?)"
    r"(?: the)?(?: [\"“'‘])?"
)
_BIRTH_NAME_CUE = re.compile(r"[,(] born|was born|born")


def gender_of(word: str) -> str:
    word = word.rstrip(".")
    return "male" if word in words("male_word") else "female" if word in words("female_word") else ""


def group_names(sentences: Sequence[Sentence]) -> list[Entity]:
    aliases = [pair for sentence in sentences for pair in _stated_aliases(sentence)]
    for name, alias in aliases:
        alias.kind = name.kind
    mentions = [mention for sentence in sentences for mention in sentence.mentions]
    entities = [
        *_group_people([mention for mention in mentions if mention.kind == Kind.PER]),
        *_group_organisations([mention for mention in mentions if mention.kind == Kind.ORG]),
    ]
    for name, alias in aliases:
        alias.link = "alias"
        if name.entity and alias.entity and name.entity is not alias.entity:
            for mention in alias.entity.mentions[:]:
                _move(mention, name.entity)
    entities = [entity for entity in entities if entity.mentions]
    for entity in entities:
        entity.mentions.sort(key=lambda mention: mention.span)
    return sorted(entities, key=lambda entity: entity.mentions[0].span)


def _move(mention: Mention, entity: Entity) -> None:
    if mention.entity:
        mention.entity.mentions.remove(mention)
    mention.entity = entity
    entity.mentions.append(mention)


def _stated_aliases(sentence: Sentence) -> list[tuple[Mention, Mention]]:
    """Find "X, also known as Y" and "X (Y)"."""
    found: list[tuple[Mention, Mention]] = []
    names = [m for m in sentence.mentions if m.kind in (*NAME_KINDS, Kind.CITY)]
    for position, alias in enumerate(names):
        for name in reversed(names[max(position - 3, 0) : position]):
            between = " ".join(token.lower for token in sentence.tokens[name.stop : alias.first])
            continues = between in ("or", ", or") and bool(found) and found[-1][1] is name
            if name.kind in NAME_KINDS and (continues or _introduces_alias(name, between, alias)):
                found.append((found[-1][0] if continues else name, alias))
                break
    return found


def _introduces_alias(name: Mention, between: str, alias: Mention) -> bool:
    if name.kind == Kind.PER and _BIRTH_NAME_CUE.fullmatch(between):
        return alias.kind == Kind.PER
    if name.kind == Kind.ORG and between in ("(", '( "', "( “", ", or", "( or"):
        closed = name.sentence.word(alias.stop) in (")", ",", ";", '"', "”")
        abbreviates = any(a.text.isupper() and a.text[0] == b.text[0] for a, b in ((alias, name), (name, alias)))
        return closed and (abbreviates or (alias.text.isupper() and alias.kind == Kind.ORG and between == "("))
    return bool(_ALIAS_CUE.fullmatch(between))


def _stated_gender(mention: Mention) -> str:
    word = mention.sentence.word
    before = word(mention.first - 1 - (word(mention.first - 1) == ","))
    return gender_of(before) if before not in ("he", "him", "his", "she", "her") else ""


def _likely_gender(mention: Mention) -> str:
    name = person_name(mention.text)
    return _stated_gender(mention) or (given_name_gender(name.given) if len(name.parts) > 1 else "")


def introduced_as_relative(entity: Entity) -> bool:
    """Whether the entity first appears as somebody's relative: "his brother Tom"."""
    first = entity.mentions[0]
    before = {first.sentence.word(index) for index in range(first.first - 4, first.first)}
    return any(before & words(kin) for kin in KIN_LISTS)


def _group_people(mentions: list[Mention]) -> list[Entity]:
    entities: list[Entity] = []
    by_part: dict[str, list[Entity]] = defaultdict(list)
    # Full names first, so that a surname in the headline finds the name that follows it.
    for mention in sorted(mentions, key=lambda mention: len(person_name(mention.text).parts) < 2):
        name = person_name(mention.text)
        gender = _stated_gender(mention)
        candidates = [
            entity
            for entity in by_part[name.surname]
            if not (gender and entity.gender and gender != entity.gender) and _same_person(mention.text, entity.name)
        ]
        if candidates:
            entity = _likeliest_person(mention, candidates)
            mention.link = "name" if len(name.parts) > 1 else "short" if len(candidates) == 1 else "shared"
            if len(name.parts) > len(person_name(entity.name).parts):
                entity.name = mention.text
        else:
            entity = Entity(Kind.PER, mention.text)
            entities.append(entity)
        entity.gender = entity.gender or _likely_gender(mention)
        for part in {*name.parts, *name.nickname}:
            if entity not in by_part[part]:
                by_part[part].append(entity)
        _move(mention, entity)
    return entities


def _same_person(text: str, other: str) -> bool:
    a, b = person_name(text), person_name(other)
    if len(a.parts) < 2:
        return a == b or shortens_person(text, other)
    if a.generation != b.generation and "sr" not in (a.generation, b.generation):
        return False
    familiar = f"{a.given} {b.given}" in words("familiar_name") and a.surname == b.surname and len(a.parts) == 2
    return familiar or shortens_person(text, other) or shortens_person(other, text)


def _likeliest_person(mention: Mention, candidates: list[Entity]) -> Entity:
    """A surname means the person the text is about, not a relative; a given name means the latest to bear it."""
    name = person_name(mention.text)

    def rank(entity: Entity) -> tuple[object, ...]:
        earlier = [other.span.start for other in entity.mentions if other.span.start < mention.span.start]
        if len(name.parts) == 1 and name.surname == person_name(entity.name).surname:
            return bool(earlier), True, not introduced_as_relative(entity), -entity.mentions[0].span.start
        return bool(earlier), False, person_name(entity.name).parts == name.parts, max(earlier, default=0)

    return max(candidates, key=rank)


def _group_organisations(mentions: list[Mention]) -> list[Entity]:
    by_core: dict[tuple[str, ...], Entity] = {}
    by_handle: dict[str, list[Entity]] = defaultdict(list)  # By first word, last word and initials.
    for mention in sorted(mentions, key=lambda mention: -len(organisation_core(mention.text))):
        core = organisation_core(mention.text)
        entity = by_core.get(core)
        if entity is None:
            longer = [other for other in by_handle["".join(core[:1])] if _shortens_organisation(mention, other)]
            entity = min(longer, key=lambda other: other.mentions[0].span) if longer else Entity(Kind.ORG, mention.text)
            by_core[core] = entity
            if not longer:
                for handle in {*core[:1], *core[-1:], *acronyms(mention.text)}:
                    by_handle[handle].append(entity)
        if entity.mentions:
            mention.link = "name" if core == organisation_core(entity.name) else "short"
        _move(mention, entity)
    return list(dict.fromkeys(by_core.values()))


def _shortens_organisation(mention: Mention, entity: Entity) -> bool:
    if is_acronym_of(mention.text, entity.name):
        return True
    short, full = organisation_core(mention.text), organisation_core(entity.name)
    introduced = entity.mentions[0]
    # A parent and its subsidiary often share a first word, and are then named side by side or each asked about.
    distinct = mention.sentence is introduced.sentence or mention.source == introduced.source == "query"
    if distinct or mention.span < introduced.span:
        return False
    if len(short) == 1 and mention.sentence.word(mention.first - 1) == "the":  # "the Senate", "the Pirates"
        return short[0] in (full[0], full[-1])
    return full[: len(short)] == short and short[-1] not in words("organisation_word")
