"""A parse as bytes, so that it can be cached and read without spaCy."""

import zlib
from collections.abc import Iterable
from dataclasses import fields
from operator import attrgetter

import orjson

from extraction.analysis.model import Sentence, Token

_as_row = attrgetter(*(field.name for field in fields(Token) if field.init))


def pack(sentences: Iterable[list[Token]]) -> bytes:
    return zlib.compress(orjson.dumps([list(map(_as_row, tokens)) for tokens in sentences]), 1)


def unpack(parse: bytes) -> list[Sentence]:
    rows = orjson.loads(zlib.decompress(parse))
    return [Sentence(index, [Token(*row) for row in tokens]) for index, tokens in enumerate(rows)]
