"""A parse as bytes, so that it can be cached and read without spaCy."""

import zlib
from collections.abc import Iterable

import orjson

from extraction.analysis.model import Sentence, Token


def pack(sentences: Iterable[list[Token]]) -> bytes:
    return zlib.compress(
        orjson.dumps([[[getattr(t, name) for name in Token.__slots__] for t in s] for s in sentences]), 1
    )


def unpack(parse: bytes) -> list[Sentence]:
    rows = orjson.loads(zlib.decompress(parse))
    return [Sentence(index, [Token(*row) for row in tokens]) for index, tokens in enumerate(rows)]
