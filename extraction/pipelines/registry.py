"""Every pipeline by name: our own, and those that installed packages add."""

from collections.abc import Callable
from importlib.metadata import entry_points

from extraction.pipelines.alternate_names import AlternateNames
from extraction.pipelines.base import Pipeline
from extraction.pipelines.dependency_patterns import DependencyPatterns
from extraction.pipelines.token_patterns import TokenPatterns

ENTRY_POINT_GROUP = "kbpweb.pipelines"

BUILDERS: dict[str, Callable[[], Pipeline]] = {
    TokenPatterns.name: TokenPatterns,
    DependencyPatterns.name: DependencyPatterns,
    AlternateNames.name: AlternateNames,
}


def plugin_pipelines() -> list[Pipeline]:
    return [entry.load()() for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name)]
