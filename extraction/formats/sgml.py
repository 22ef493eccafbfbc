"""LDC's newswire, web and forum SGML. Files have no root element and are often ill-formed, so no XML parser is used."""

import html
import re
from collections.abc import Iterator

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.offsets import rewrite
from extraction.formats.source import SourceDocument, first_date, make_document

_DOC_TAG = re.compile(r"<doc(?:\s[^<>]*)?>|(</doc\s*>)", re.IGNORECASE)
_ID_ATTRIBUTE = re.compile(r"""\sid\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_POST_DATE = re.compile(r'<post\s[^<>]*datetime="([^"<>]*)"', re.IGNORECASE)
_DATE_IN_ID = re.compile(r"(?<!\d)(?:19|20)\d{6}(?!\d)")
_MARKUP = re.compile(
    r"""(?P<field><(?:docid|docno|doctype|datetime|date_time|poster|postdate|author|url)(?:\s[^<>]*)?>[^<]*)
      | (?P<previous><quote\s+previouspost="[^"]*"\s*/?>)
      | (?P<tag></?(?P<name>[a-z][a-z0-9_]*+)(?:[\s/][^<>]*)?>)
      | (?P<entity>&(?:[a-z]{2,8}|\#[0-9]{1,7}|\#x[0-9a-f]{1,6});)
      | (?:(?<![ \t])[ \t]++)?(?:\r\n?|\n)[ \t]*+""",
    re.IGNORECASE | re.VERBOSE,
)
_QUOTE_TAG = re.compile(
    r"(?P<open><quote(?!\s+previouspost)(?:\s[^<>]*)?(?<!/)>)|(?P<close></quote\s*>)|</post\s*>", re.IGNORECASE
)
_INLINE_TAGS = ("a", "b", "i", "u", "em", "strong", "span", "font", "img")
_PARAGRAPH_END = re.compile(rf"[ \t]*(?:[\r\n]|<(?!/?(?:{'|'.join(_INLINE_TAGS)})\b))", re.IGNORECASE)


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
    limits.check_marks(source, sum(map(raw.count, "<&")) + max(map(raw.count, "\r\n")), line)
    attribute = _ID_ATTRIBUTE.search(raw, 0, raw.index(">") + 1)
    id = attribute[1] if attribute else _field(raw, "docid|docno")
    text, offsets = rewrite(_without_quotations(raw), _MARKUP, _Cleaner())
    genre = "forum" if re.search(r"<post\s", raw, re.IGNORECASE) else "web" if "<POST>" in raw else "news"
    return make_document(
        source,
        id,
        text.rstrip(),
        title=_field(raw, "headline"),
        date=first_date(_field(raw, "datetime|date_time|postdate"), *_POST_DATE.findall(raw), *_DATE_IN_ID.findall(id)),
        url=_field(raw, "url"),
        genre=genre,
        raw_offsets=offsets,
        line=line,
    )


def _without_quotations(raw: str) -> str:
    """Turn what a post quotes into one tag of the same length, so that a claim counts once and offsets hold."""
    pieces, copied, depth, start = [], 0, 0, 0
    for tag in _QUOTE_TAG.finditer(raw):
        if tag["open"]:
            start, depth = start if depth else tag.start(), depth + 1
        elif depth:
            depth = depth - 1 if tag["close"] else 0  # The end of a post closes whatever is open.
            if not depth:
                pieces += [raw[copied:start], "<quote".ljust(tag.end() - start - 1), ">"]
                copied = tag.end()
    return "".join([*pieces, raw[copied:]])


class _Cleaner:
    """Replaces one document's markup: blocks become paragraphs, and wrapped lines are joined."""

    def __init__(self) -> None:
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


def _field(raw: str, names: str) -> str:
    match = re.search(rf"<(?:{names})(?:\s[^<>]*)?>([^<]*)", raw, re.IGNORECASE)
    return html.unescape(match[1]).strip() if match else ""
