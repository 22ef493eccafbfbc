"""The systems that a run can name: which pipelines read, and how their responses are combined."""

import json
from dataclasses import dataclass
from functools import cache

from extraction.confidence.families import FURTHER, PIPELINE_SPECIFIC, TABLE_2
from extraction.confidence.model import ConfidenceModel
from extraction.errors import InputError
from extraction.voting import Rule
from extraction.words import DATA

# Beside the further features, the tag n-grams only add noise.
_FAMILIES = tuple(family for family in TABLE_2 | FURTHER if family != "n-gram")


@dataclass(frozen=True)
class System:
    name: str
    description: str
    pipelines: tuple[str, ...]
    voting: Rule
    infers: bool = True  # Whether a fact brings its inverse with it.
    families: tuple[str, ...] = _FAMILIES  # The features of its shipped confidence model.
    takes_plugins: bool = False


NYU_PIPELINES = (
    "token-patterns",
    "dependency-patterns",
    "name-coreference",
    "bootstrapped-tokens",
    "bootstrapped-paths",
    "distant-supervision",
)
# Beside the reader, distant supervision costs the most time and adds nothing measurable (benchmarks/ablation.py).
_DEFAULT = ("reader", *(name for name in NYU_PIPELINES if name != "distant-supervision"))


def _nyu(name: str, voting: Rule) -> System:
    description = f"Li and Grishman: six pipelines, the features of Table 2, {voting} voting."
    return System(name, description, NYU_PIPELINES, voting, families=tuple(TABLE_2))


def _iirg(name: str, description: str, voting: Rule) -> System:
    return System(name, f"Byrne, Fenlon and Dunnion: {description}.", (name,), voting, infers=False)


SYSTEMS = {
    system.name: system
    for system in (
        System(
            "default", "The neural reader and the five pattern pipelines.", _DEFAULT, Rule.WEIGHTED, takes_plugins=True
        ),
        System("reader", "The neural reader alone.", ("reader",), Rule.WEIGHTED),
        _nyu("nyu", Rule.WEIGHTED),
        _nyu("nyu-baseline", Rule.PLURALITY),
        _iirg("iirg1", "Naive Bayes on one lemma before a value and two after", Rule.BEST_ONLY),
        _iirg("iirg2", "Naive Bayes on two lemmas before a value and two after", Rule.BEST_ONLY),
        _iirg("iirg3", "generated patterns, ranked by frequency", Rule.PLURALITY),
        _iirg("iirg-hybrid", "a Naive Bayes classifier for each slot", Rule.BEST_SCORE),
        _iirg("iirg-hybrid-narrowed", "the hybrid, narrowed by patterns as they propose", Rule.BEST_SCORE),
        System(
            "imported",
            "No pipeline of ours: only imported responses.",
            (),
            Rule.WEIGHTED,
            families=tuple(family for family in _FAMILIES if family not in PIPELINE_SPECIFIC),
        ),
    )
}


def named_system(name: str) -> System:
    if name not in SYSTEMS:
        raise InputError(name, f"there is no such system; choose one of {', '.join(SYSTEMS)}")
    return SYSTEMS[name]


@cache
def shipped_model(system_name: str) -> ConfidenceModel:
    return ConfidenceModel.from_dict(json.loads((DATA / "models" / f"{system_name}.json").read_text("utf-8")))
