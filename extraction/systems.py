"""The systems that a run can name: which pipelines read, and how their responses are combined."""

import json
from dataclasses import dataclass
from functools import cache

from extraction.confidence.model import ConfidenceModel
from extraction.voting import Rule
from extraction.words import DATA


@dataclass(frozen=True)
class System:
    name: str
    description: str
    pipelines: tuple[str, ...]
    voting: Rule
    infers: bool = True  # Whether a fact brings its inverse with it.


_HAND_WRITTEN = ("token-patterns", "dependency-patterns", "name-coreference")

SYSTEMS = {
    system.name: system
    for system in (System("default", "Every pipeline that helps, with weighted voting.", _HAND_WRITTEN, Rule.WEIGHTED),)
}


@cache
def shipped_model(system_name: str) -> ConfidenceModel:
    return ConfidenceModel.from_dict(json.loads((DATA / "models" / f"{system_name}.json").read_text("utf-8")))
