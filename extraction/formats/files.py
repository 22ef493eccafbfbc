"""What every reader needs: opening a path, sizes, text, and lines of JSON."""

import codecs
import io
import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import orjson

from extraction.errors import InputError
from extraction.formats import limits

File = IO[bytes]  # Seekable.

_TRAIL = f"[{bytes(range(0x80, 0xC0)).decode('cp1252', 'ignore')}]"
# Almost any bytes pass for Windows-1252, but Western text never looks as other encodings then do.
_MISREAD = re.compile(
    f"[Â-ÈÊ-Û]{_TRAIL}|[á-èê-ð]{_TRAIL}{{2}}"  # UTF-8. É, ß, à and é often come before a quotation mark.
    "|[À-ÿ]{3}"  # A word in another alphabet.
    "|[a-zà-ÿ][³¹¿¾][a-zà-ÿ]|£[óu]|[øè][áíý]|[áí][øè]|[a-z]ì[a-z]"  # Polish and Czech: "Wa³êsa", "Dvoøák".
)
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
    return decode(source, read_bytes(source, file, limit))


def decode(source: str, data: bytes, declared: str | None = None) -> str:
    """Read UTF-8, UTF-16 with its mark, and otherwise the encoding that the file declares or Windows-1252."""
    from bs4 import UnicodeDammit

    encodings = [name for name in ("utf-8", declared, "windows-1252") if name]
    decoded = UnicodeDammit(data, user_encodings=encodings)
    text, known = decoded.unicode_markup or "", ("utf-16le", "utf-16be", *encodings)
    if decoded.markup and (decoded.contains_replacement_characters or decoded.original_encoding not in known):
        raise InputError(source, "is not text in a known encoding; save it as UTF-8")
    if "\0" in text:
        raise InputError(source, "is not plain text, for it holds a NUL byte", _line_at(text, text.index("\0")))
    if decoded.original_encoding == "windows-1252" and (sign := _MISREAD.search(text)):
        stray = data.decode(errors="replace").partition("\ufffd")[0]
        example = quoted(text[max(0, sign.start() - 10) : sign.end() + 10])
        cause = f"has a byte that is not UTF-8, and as Windows-1252 the file would hold {example}"
        raise InputError(source, f"{cause}; correct the line, or save the file as UTF-8", _line_at(stray, len(stray)))
    return text


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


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
    """Also compose accents, which macOS stores apart, so that names and ids that look the same are the same."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", " ").split())


def quoted(text: str) -> str:
    """Quote part of a user's file for a message."""
    text = one_line(text)
    return f'"{text[:60]}…"' if len(text) > 60 else f'"{text}"'
