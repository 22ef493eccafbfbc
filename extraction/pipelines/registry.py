"""Every pipeline by name: our own, and those that installed packages add."""

from collections.abc import Callable, Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import orjson

from extraction.pipelines import iirg
from extraction.pipelines.alternate_names import AlternateNames
from extraction.pipelines.base import Pipeline
from extraction.pipelines.bootstrapped import BootstrappedPaths, BootstrappedTokens
from extraction.pipelines.dependency_patterns import DependencyPatterns
from extraction.pipelines.distant import DistantSupervision
from extraction.pipelines.reader import NeuralReader
from extraction.pipelines.token_patterns import TokenPatterns
from extraction.words import DATA

Learned = Mapping[str, Any]  # What each pipeline has learnt, by its name, as plain JSON data.

_FIXED: dict[str, Callable[[], Pipeline]] = {
    TokenPatterns.name: TokenPatterns,
    DependencyPatterns.name: DependencyPatterns,
    AlternateNames.name: AlternateNames,
    NeuralReader.name: NeuralReader,
}
_LEARNED: dict[str, Callable[[Any], Pipeline]] = {
    BootstrappedTokens.name: BootstrappedTokens,
    BootstrappedPaths.name: BootstrappedPaths,
    DistantSupervision.name: DistantSupervision,
    **iirg.PIPELINES,
}


def build_pipeline(name: str, learned: Learned) -> Pipeline:
    if name in _FIXED:
        return _FIXED[name]()
    return _LEARNED[name](learned[name] if name in learned else shipped_data(name))


def shipped_data(name: str) -> Any:
    return orjson.loads((DATA / "learned" / f"{name}.json").read_bytes())


def plugins() -> list[EntryPoint]:
    return sorted(entry_points(group="kbpweb.pipelines"), key=lambda plugin: plugin.name)


def plugin_pipelines() -> list[Pipeline]:
    return [plugin.load()() for plugin in plugins()]
