"""Which training documents a learned pipeline never sees, so that the MaxEnt can be fitted on them."""

import zlib

FOLDS = 5


def fold_of(document_id: str, folds: int = FOLDS) -> int:
    return zlib.crc32(document_id.encode()) % folds


def held_back(document_id: str, one_in: int = FOLDS) -> bool:
    return fold_of(document_id, one_in) == 0
