"""Which training documents the learned pipelines never see, so that the MaxEnt can be fitted on them."""

import zlib


def held_back(document_id: str, one_in: int = 5) -> bool:
    return zlib.crc32(document_id.encode()) % one_in == 0
