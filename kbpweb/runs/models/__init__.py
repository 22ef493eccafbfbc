from kbpweb.runs.models.fields import JSONTextField
from kbpweb.runs.models.fills import IS_CANDIDATE, IS_CORRECT, MANUAL, Fill, Response, Verdict
from kbpweb.runs.models.readings import Combination, ImportedResponse, Reading
from kbpweb.runs.models.runs import Batch, Pending, Run
from kbpweb.runs.models.trained import Learned, ModelVersion

__all__ = [
    "IS_CANDIDATE",
    "IS_CORRECT",
    "MANUAL",
    "Batch",
    "Combination",
    "Fill",
    "ImportedResponse",
    "JSONTextField",
    "Learned",
    "ModelVersion",
    "Pending",
    "Reading",
    "Response",
    "Run",
    "Verdict",
]
