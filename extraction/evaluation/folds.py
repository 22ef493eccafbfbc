"""Cross-validation by query (Li and Grishman, section 5)."""

import random
from collections.abc import Collection, Mapping

import numpy as np

from extraction.confidence.fitting import Table

FOLDS = 10


def assign_folds(types: Mapping[str, str], seed: int = 0) -> dict[str, int]:
    """Deal queries, given with their types, into folds that have equal shares of people and of organisations."""
    queries = sorted(types)
    random.Random(seed).shuffle(queries)
    return {query: turn % FOLDS for turn, query in enumerate(sorted(queries, key=types.__getitem__))}


def out_of_fold(table: Table, labelled: np.ndarray, folds: np.ndarray, families: Collection[str] | None) -> np.ndarray:
    """Score each row with a model fitted to the labelled rows of the other folds. A negative fold takes no part."""
    confidences = np.zeros(len(folds))
    for fold in np.unique(folds[folds >= 0]):
        model = table.fit(labelled & (folds >= 0) & (folds != fold), families)
        confidences[folds == fold] = table.score(model, folds == fold)
    return confidences
