"""What every reader needs: opening a path, sizes, text, and lines of JSON."""

import codecs
import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import orjson

from extraction.errors import InputError
from extraction.formats import limits

File = IO[bytes]  # Seekable.

_ENCODINGS = (None, "utf-8", "utf-16le", "utf-16be", "windows-1252")  # An empty file has none.
FENCE = "```"  # Language models put one above and below their output.

# These libraries log what they cannot read, which an InputError already says.
for _library in ("bs4", "htmldate", "trafilatura"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


@contextmanager
def open_path(path: str | Path) -> Iterator[File]:
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(str(path), (error.strerror or "cannot be opened").lower()) from None
    with file:
        if not file.seekable():
            raise InputError(str(path), "is a pipe; save it as a file first")
        yield file


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def size_of(file: File) -> int:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    return size


def read_bytes(source: str, file: File, limit: int = limits.MAX_PARSED_BYTES) -> bytes:
    limits.check_size(source, size_of(file), limit)
    return file.read()


def read_text(source: str, file: File, limit: int = limits.MAX_PARSED_BYTES) -> str:
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(read_bytes(source, file, limit), user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if decoded.markup and (decoded.contains_replacement_characters or decoded.original_encoding not in _ENCODINGS):
        raise InputError(source, "is not text in a known encoding; save it as UTF-8")
    if "\0" in text:
        raise InputError(
            source, "is not plain text, for it holds a NUL byte", text.count("\n", 0, text.index("\0")) + 1
        )
    return text


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that are neither blank nor comments."""
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip() and not line.startswith("#"):
            yield number, line.rstrip("\n")


def json_lines(source: str, file: File) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and its object, with the keys in lower case."""
    limits.check_size(source, size_of(file), limits.MAX_FILE_BYTES)
    for number, line in enumerate(iter(lambda: file.readline(limits.MAX_LINE_BYTES + 1), b""), 1):
        limits.check_size(source, len(line), limits.MAX_LINE_BYTES, f"line {number}")
        line = line.removeprefix(codecs.BOM_UTF8).strip()
        if not line or line.startswith(FENCE.encode()):
            continue
        if line.startswith(b"["):
            raise InputError(source, "expected one JSON object a line, not an array; jq -c '.[]' converts it", number)
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise InputError(source, f"expected one JSON object a line, in UTF-8 ({error.msg})", number) from None
        if not isinstance(record, dict):
            raise InputError(source, "expected one JSON object a line", number)
        yield number, {key.strip().lower(): value for key, value in record.items()}


def one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def quoted(text: str) -> str:
    """Quote part of a user's file for a message."""
    text = one_line(text)
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'
