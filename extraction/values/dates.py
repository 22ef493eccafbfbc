"""Finding dates in text, and writing them as TAC does: YYYY-MM-DD with X for unknown digits."""

import datetime
import re
from collections.abc import Iterator

from extraction.records import Span

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)}|(?:Sept|{'|'.join(month[:3] for month in _MONTHS)})\b\.?)"
_WEEKDAY = "|".join(_WEEKDAYS)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{3,4})"
_NORMAL = r"(?P<year>\d{4}|XXXX)-(?P<month>\d\d|XX)-(?P<day>\d\d|XX)"
# Longer forms come first, and claim their text.
_FORMS = [
    re.compile(rf"(?<![\w$£€.,/])(?:{form})(?![\w%]|[.,/]\d)")
    for form in (
        _NORMAL,
        rf"(?:(?:{_WEEKDAY}),?\s+)?{_DAY}(?:\s+of)?\s+{_MONTH}(?:,?\s+{_YEAR})?",
        rf"(?:(?:{_WEEKDAY}),?\s+)?{_MONTH}\s+{_DAY}(?:(?:\s*,\s*|\s+){_YEAR})?",
        r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4})",
        rf"{_MONTH}(?:,|\s+of)?\s+{_YEAR}",
        rf"(?:(?P<shift>[Ll]ast)\s+|(?<=[Ii]n\s)){_MONTH}(?!\s+[A-Z])",
        r"(?P<year>1\d{3}|20\d\d|(?<=[Ii]n\s)[4-9]\d\d(?!\s[a-z]+s\b))",
        rf"(?:(?P<shift>[Ll]ast|[Nn]ext)\s+)?(?P<weekday>{_WEEKDAY})",
        r"(?P<relative>[Yy]esterday|[Tt]oday|[Ll]ast (?:night|month|year)|[Tt]his (?:morning|month|year))",
    )
]
_MAY_HOLD_DATE = re.compile(rf"\d|day\b|[Ll]ast |[Tt]his |{'|'.join(month[:3] for month in _MONTHS)}")


def find_dates(text: str, written: datetime.date | None) -> Iterator[tuple[Span, str]]:
    """Yield each date with its normal form. Relative dates need the day on which the text was written."""
    if not _MAY_HOLD_DATE.search(text):
        return
    claimed: list[Span] = []
    for form in _FORMS:
        for match in form.finditer(text):
            span = Span(*match.span())
            if not any(span.overlaps(other) for other in claimed):
                claimed.append(span)
                if normal := _normalise(match.groupdict(), written):
                    yield span, normal


def read_date(text: str, written: datetime.date | None = None) -> str | None:
    """The normal form of a text that is one date and nothing more."""
    text = text.strip()
    for candidate in (text, f"in {text}", text.title()):
        for span, normal in find_dates(candidate, written):
            if span.end - span.start == len(text):
                return normal
    return None


def spellings(normal: str) -> list[str]:
    """The usual ways to write a normal date, for searching."""
    parts = re.fullmatch(_NORMAL, normal)
    if not parts:
        return [normal]
    year, month, day = (_number(part) for part in parts.groups())
    name = _MONTHS[month - 1] if month else None
    return list(dict.fromkeys(" ".join(str(p) for p in order if p) for order in ((day, name, year), (name, day, year))))


def refines(fine: str, coarse: str) -> bool:
    """Whether one normal date says all that another does: 1954-07-28 refines 1954-XX-XX."""
    return len(fine) == len(coarse) and all(c in ("X", f) for f, c in zip(fine, coarse, strict=True))


def _normalise(parts: dict[str, str | None], written: datetime.date | None) -> str | None:
    shift = (parts.get("shift") or "").lower()
    if name := parts.get("weekday") or parts.get("relative"):
        return _resolve(name, shift, written) if written else None
    year, month, day = _number(parts.get("year")), _number(parts.get("month")), _number(parts.get("day"))
    if parts.get("first"):
        month, day = sorted((int(parts["first"] or 0), int(parts["second"] or 0)))
        if month != day <= 12:  # 01/02/2024 could be either way round, so only its year is certain.
            month = day = None
    if parts.get("year") is None and month and written:
        # News tells of what has happened, so a date with no year is the latest one that is not in the future.
        passed = (month, day or 1) <= (written.month, written.day) and not (shift and month == written.month)
        year = written.year - (not passed)
    return _format(year, month, day)


def _resolve(name: str, shift: str, written: datetime.date) -> str | None:
    if name in _WEEKDAYS:
        back = (written.weekday() - _WEEKDAYS.index(name)) % 7
        days = {"": -back, "last": -(back or 7), "next": 7 - back}[shift]
    else:
        name = name.lower()
        days = -(name in ("yesterday", "last night"))
    if name.endswith("year"):
        return _format(written.year - name.startswith("last"), None, None)
    if name.endswith("month"):
        year, month = divmod(written.year * 12 + written.month - 1 - name.startswith("last"), 12)
        return _format(year, month + 1, None)
    ordinal = written.toordinal() + days
    return datetime.date.fromordinal(ordinal).isoformat() if 0 < ordinal <= datetime.date.max.toordinal() else None


def _number(part: str | None) -> int | None:
    if part is None or part.startswith("X"):
        return None
    return int(part) if part.isdigit() else 1 + [month[:3] for month in _MONTHS].index(part[:3])


def _format(year: int | None, month: int | None, day: int | None) -> str | None:
    try:
        datetime.date(
            *(given if given is not None else default for given, default in ((year, 2000), (month, 1), (day, 1)))
        )
    except ValueError:
        return None
    if not (year or month):
        return None
    return "-".join(f"{n:0{width}}" if n else "X" * width for n, width in ((year, 4), (month, 2), (day, 2)))
