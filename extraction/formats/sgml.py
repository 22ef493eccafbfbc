"""LDC's newswire, web and forum SGML. Files have no root element and are often ill-formed, so no XML parser is used."""

import datetime
import html
import re
from collections.abc import Iterator
from contextlib import suppress

from extraction.errors import InputError
from extraction.formats.offsets import rewrite
from extraction.formats.source import SourceDocument, make_document, parse_date

_DOC_TAG = re.compile(r"<doc(?:\s[^<>]*)?>|(</doc\s*>)", re.IGNORECASE)
_ID_ATTRIBUTE = re.compile(r"""\sid\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_POST_DATE = re.compile(r'<post\s[^<>]*datetime="([^"<>]*)"', re.IGNORECASE)
_DATE_IN_ID = re.compile(r"(?<!\d)(?:19|20)\d{6}(?!\d)")
_MARKUP = re.compile(
    r"""(?P<field><(?:docid|docno|doctype|datetime|date_time|poster|postdate|author|url)(?:\s[^<>]*)?>[^<]*)
      | (?P<previous><quote\s+previouspost="[^"]*"\s*/?>)
      | (?P<tag></?(?P<name>[a-z][a-z0-9_]*+)(?:[\s/][^<>]*)?>)
      | (?P<entity>&(?:[a-z]{2,8}|\#[0-9]{1,7}|\#x[0-9a-f]{1,6});)
      | \r\n?|\n""",
    re.IGNORECASE | re.VERBOSE,
)
_INLINE_TAGS = {"a", "b", "i", "u", "em", "strong", "span", "font", "img"}


def is_sgml(text: str) -> bool:
    return bool(re.match(r"\s*(<\?xml[^>]*>\s*)?<doc[\s>]", text[:1000], re.IGNORECASE))


def read_sgml(source: str, text: str) -> list[SourceDocument]:
    documents: dict[str, SourceDocument] = {}
    for line, raw in _raw_documents(text):
        document = _document(source, raw, line)
        if documents.setdefault(document.id, document).text != document.text:
            raise InputError(source, f"the id {document.id} was already given to another text", line)
    if not documents:
        raise InputError(source, "has no <DOC> element, so it is not LDC SGML")
    return list(documents.values())


def _raw_documents(text: str) -> Iterator[tuple[int, str]]:
    """Yield each document with its line. One that is not closed ends where the next begins."""
    start, counted, line = None, 0, 1
    for tag in _DOC_TAG.finditer(text):
        if start is not None:
            yield line, text[start : tag.end() if tag[1] else tag.start()]
        start = None if tag[1] else tag.start()
        line += text.count("\n", counted, tag.start())
        counted = tag.start()
    if start is not None:
        yield line, text[start:]


def _document(source: str, raw: str, line: int) -> SourceDocument:
    attribute = _ID_ATTRIBUTE.search(raw, 0, raw.index(">") + 1)
    id = attribute[1] if attribute else _field(raw, "docid|docno")
    text, offsets = rewrite(raw, _MARKUP, _Cleaner())
    genre = "forum" if re.search(r"<post\s", raw, re.IGNORECASE) else "web" if "<POST>" in raw else "news"
    return make_document(
        source,
        id,
        text.rstrip(),
        title=_field(raw, "headline"),
        date=_date(raw, id),
        url=_field(raw, "url"),
        genre=genre,
        raw_offsets=offsets,
        line=line,
    )


class _Cleaner:
    """Replaces one document's markup: blocks become paragraphs, wrapped lines are joined, and quotations go."""

    def __init__(self) -> None:
        self._quote_depth = 0
        self._position = 0
        self._in_paragraph = False

    def __call__(self, match: re.Match[str]) -> str:
        if match.string[self._position : match.start()].strip():
            self._in_paragraph = True
        self._position = match.end()
        if match["entity"]:
            self._in_paragraph = True
            return html.unescape(match[0])
        if (match["name"] or "").lower() in _INLINE_TAGS or not self._in_paragraph:
            return ""
        if match.lastgroup is None and not _PARAGRAPH_END.match(match.string, match.end()):
            return " "
        self._in_paragraph = False
        return "\n\n"


_PARAGRAPH_END = re.compile(r"[ \t]*(?:[\r\n]|<(?!/?(?:a|b|i|u|em|strong|span|font|img)\b))", re.IGNORECASE)


def _field(raw: str, names: str) -> str:
    match = re.search(rf"<(?:{names})(?:\s[^<>]*)?>([^<]*)", raw, re.IGNORECASE)
    return html.unescape(match[1]).strip() if match else ""


def _date(raw: str, id: str) -> datetime.date | None:
    for text in (_field(raw, "datetime|date_time|postdate"), *_POST_DATE.findall(raw)[:1], *_DATE_IN_ID.findall(id)):
        with suppress(ValueError):
            if date := parse_date(text):
                return date
    return None
