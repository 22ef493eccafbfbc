"""A document as a reader returns it, and the checks that every format shares."""

import datetime
import re
from contextlib import suppress
from dataclasses import dataclass

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.files import one_line, quoted
from extraction.formats.offsets import OffsetMap
from extraction.records import Document

_ISO_DATE = re.compile(r"(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)(?!\d)|(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_NUMERIC_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_GENRES = {"news": "news", "newswire": "news", "web": "web", "blog": "web", "forum": "forum"}


@dataclass(frozen=True)
class SourceDocument(Document):
    raw_offsets: OffsetMap = ()
    left_out: str = ""  # What of its file could not be read, for the import's report.


def make_document(
    source: str,
    id: str,
    text: str,
    *,
    title: str = "",
    date: datetime.date | None = None,
    url: str = "",
    genre: str = "",
    raw_offsets: OffsetMap = (),
    line: int | None = None,
) -> SourceDocument:
    id = one_line(id)
    if not id:
        raise InputError(source, "the document has no id", line)
    if len(id) > limits.MAX_NAME_LENGTH:
        raise InputError(source, f"the id is longer than {limits.MAX_NAME_LENGTH} characters", line)
    if len(text) > limits.MAX_DOCUMENT_LENGTH:
        raise InputError(source, f"the text is longer than {limits.MAX_DOCUMENT_LENGTH:,} characters; split it", line)
    return SourceDocument(
        id,
        text.replace("\0", " "),  # PostgreSQL cannot store NUL, and a space keeps the offsets.
        one_line(title)[:500],
        date,
        one_line(url),
        _GENRES.get(genre.strip().lower(), ""),
        raw_offsets,
    )


def check_date_order(text: str) -> None:
    if (match := _NUMERIC_DATE.match(text)) and len(parts := {int(match[1]), int(match[2])}) == 2 and max(parts) <= 12:
        raise ValueError(f"the date {quoted(text)} may have the day or the month first; write it as YYYY-MM-DD")


def parse_date(text: str) -> datetime.date | None:
    """Read a whole date in any usual spelling. ValueError says why it cannot be read."""
    if not (text := text.strip()):
        return None
    unreadable = ValueError(f"the date {quoted(text)} cannot be read; write it as YYYY-MM-DD")
    if match := _ISO_DATE.match(text):
        year, month, day = map(int, filter(None, match.groups()))
    elif match := _NUMERIC_DATE.match(text):
        check_date_order(text)
        first, second, year = map(int, match.groups())
        month, day = sorted((first, second))
    else:
        return _spelled_date(text, unreadable)
    try:
        return datetime.date(year, month, day)
    except ValueError:
        raise unreadable from None


def first_date(*texts: str) -> datetime.date | None:
    """Return the first that is a date. For a file's metadata, which should never keep its text out."""
    for text in texts:
        with suppress(ValueError):
            if date := parse_date(text):
                return date
    return None


def _spelled_date(text: str, unreadable: ValueError) -> datetime.date:
    from dateutil import parser

    if len(text) > 60 or not re.search(r"[A-Za-z]{3}", text) or not re.search(r"\d{4}", text):
        raise unreadable
    try:
        # A part that the text leaves out comes from the default, so two defaults show it up.
        dates = {parser.parse(text, default=datetime.datetime(2000, n, n), ignoretz=True).date() for n in (1, 3)}
    except (ValueError, OverflowError):
        raise unreadable from None
    if len(dates) > 1:
        raise unreadable
    return dates.pop()
