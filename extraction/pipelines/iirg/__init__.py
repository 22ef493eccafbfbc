"""The runs of Byrne, Fenlon and Dunnion, "UCD IIRG at TAC KBP 2013"."""

from collections.abc import Callable
from typing import Any

from extraction.pipelines.base import Pipeline
from extraction.pipelines.iirg.hybrid import Hybrid, NarrowedHybrid
from extraction.pipelines.iirg.patterns import GeneratedPatterns
from extraction.pipelines.iirg.slot_classifier import Iirg1, Iirg2

PIPELINES: dict[str, Callable[[Any], Pipeline]] = {
    pipeline.name: pipeline for pipeline in (Iirg1, Iirg2, GeneratedPatterns, Hybrid, NarrowedHybrid)
}
