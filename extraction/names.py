"""Names of people and organisations: their short forms, and when two of them agree."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from extraction.records import Query
from extraction.slots import Kind
from extraction.text import Phrase, terms
from extraction.words import words

_NICKNAME = re.compile(r"""(?<=\s)["“‘'(]([^"”’')]+)["”’')](?=\s)""")
_INVERTED = re.compile(r"([^,\s]+), ([^,]+)")


@dataclass(frozen=True)
class PersonName:
    parts: Phrase  # Without honorifics, nickname or generation.
    nickname: Phrase
    generation: str  # "jr", "iii"

    @property
    def given(self) -> str:
        return self.parts[0] if self.parts else ""

    @property
    def surname(self) -> str:
        return self.parts[-1] if self.parts else ""


@lru_cache(maxsize=50_000)
def person_name(name: str) -> PersonName:
    if (inverted := _INVERTED.fullmatch(name)) and "".join(terms(inverted[2])) not in words("generation"):
        name = f"{inverted[2]} {inverted[1]}"
    nickname = _NICKNAME.search(name)
    parts = terms(_NICKNAME.sub("", name))
    while len(parts) > 1 and parts[0] in words("honorific"):
        parts = parts[1:]
    generation = ""
    if len(parts) > 1 and parts[-1] in words("generation"):
        parts, generation = parts[:-1], {"junior": "jr", "senior": "sr"}.get(parts[-1], parts[-1])
    return PersonName(parts, terms(nickname[1]) if nickname else (), generation)


def given_name_gender(word: str) -> str:
    """The gender of a listed given name, or nothing for any other word."""
    return "male" if word in words("male_name") else "female" if word in words("female_name") else ""


@lru_cache(maxsize=50_000)
def organisation_core(name: str) -> Phrase:
    """The name without "the", "and" or a corporate suffix."""
    parts = tuple(term for term in _without_article(terms(name)) if term != "and") or terms(name)
    while len(parts) > 1 and parts[-1] in words("corporate_suffix"):
        parts = parts[:-1]
    return parts


def acronyms(name: str) -> set[str]:
    """The initials of a name of several words, with and without its small words and its suffix."""
    forms = (_without_article(terms(name)), organisation_core(name))
    kept = (*forms, *([term for term in form if term not in words("linking_word")] for form in forms))
    return {"".join(term[0] for term in form) for form in kept if len(form) > 1}


def is_acronym_of(short: str, name: str) -> bool:
    return short.isupper() and "".join(terms(short)) in acronyms(name)


def expansions(query: Query) -> tuple[Phrase, ...]:
    """The phrases that retrieve a query's documents.

    A bare surname or a guessed acronym is not among them: it counts only in a document that names the entity too.
    """
    expand = _person_forms if query.type == Kind.PER else _organisation_forms
    forms = (form for name in (query.name, *query.aliases) for form in (terms(name), *expand(name)))
    return tuple(dict.fromkeys(filter(None, forms)))


def _person_forms(text: str) -> list[Phrase]:
    name = person_name(text)
    if len(name.parts) < 2:
        return []
    forms = [name.parts]
    if len(name.given) > 1:
        forms.append((name.given, name.surname))
    if len(name.parts) == 3:
        forms.append((name.given, name.parts[1][0], name.surname))
    if name.nickname:
        forms.append((*name.nickname, name.surname))
    return [(*form, name.generation) if name.generation else form for form in forms]


def _organisation_forms(name: str) -> list[Phrase]:
    bare = _without_article(terms(name))
    while len(bare) > 1 and bare[-1] in {*words("corporate_suffix"), "and"}:
        bare = bare[:-1]
    # "The Who" is not "who".
    forms = [bare] if len(bare) > 1 or terms(name)[:1] != ("the",) else []
    if "and" in bare:
        forms.append(tuple(term for term in bare if term != "and"))
    elif "&" in name:
        forms.append(terms(name.replace("&", " and ")))
    return forms


def _without_article(parts: Phrase) -> Phrase:
    return parts[1:] if len(parts) > 1 and parts[0] == "the" else parts


def shortens_person(short: str, full: str) -> bool:
    """Whether `short` drops or abbreviates parts of `full` and adds nothing: "J. Smith" for "John Paul Smith"."""
    a, b = person_name(short), person_name(full)
    if not a.parts or (a.generation and a.generation != b.generation):
        return False
    if len(a.parts) == 1:
        return len(a.given) > 1 and a.given in (*b.parts, *b.nickname)
    if b.generation and not a.generation and b.generation not in ("sr", "jr"):
        return False
    remaining = iter((*b.nickname, *b.parts) if a.parts[: len(b.nickname)] == b.nickname else b.parts)
    return a.surname in b.parts[1:] and all(any(_abbreviates(part, other) for other in remaining) for part in a.parts)


def _abbreviates(part: str, other: str) -> bool:
    # Three more letters, so that Chris is Christopher but Daniel is not Daniela.
    return part == other or (other.startswith(part) and (len(part) == 1 or len(other) - len(part) >= 3 <= len(part)))


def same_name(a: str, b: str, kind: Kind) -> bool:
    """Whether two names, with no document to decide it, can be taken for one entity's."""
    if _initials(a).isdisjoint(_initials(b)):  # Voting compares many pairs, and this settles most.
        return False
    if kind == Kind.PER:
        x, y = person_name(a), person_name(b)
        if x.generation != y.generation:
            return False
        respelt = x.parts[:-1] == y.parts[:-1] != () and _one_letter_apart(x.surname, y.surname, shortest=7)
        return respelt or shortens_person(a, b) or shortens_person(b, a)
    short, full = sorted((organisation_core(a), organisation_core(b)), key=len)
    return (
        short == full
        or (full[:-1] == short and full[-1] in ("university", "group", "holdings", "party", "fc", "records"))
        or is_acronym_of(a, b)
        or is_acronym_of(b, a)
        or (
            len(short) == len(full)
            and all(x == y or _one_letter_apart(x, y, 9) for x, y in zip(short, full, strict=True))
        )
    )


@lru_cache(maxsize=50_000)
def _initials(name: str) -> frozenset[str]:
    return frozenset(term[0] for term in terms(name))


def _one_letter_apart(a: str, b: str, shortest: int) -> bool:
    return min(len(a), len(b)) >= shortest and (a + b).isalpha() and Levenshtein.distance(a, b, score_cutoff=1) <= 1
