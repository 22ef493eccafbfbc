"""Which reader takes which kind of file, and the readers for plain text and for tables of documents."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.articles import read_docx, read_html, read_markdown, read_pdf
from extraction.formats.files import File, quoted, read_text
from extraction.formats.offsets import rewrite
from extraction.formats.sgml import is_sgml, read_sgml
from extraction.formats.source import SourceDocument, make_document, parse_date
from extraction.formats.tables import JSON_SUFFIXES, TABLE_SUFFIXES, Columns, read_rows

_COLUMNS = Columns(
    required={"text": "body content contents article full_text article_text"},
    optional={
        "id": "docid document_id article_id",
        "title": "headline",
        "date": "published publication_date date_published published_at datetime",
        "url": "source_url link",
        "genre": "",
    },
)
_LONE_RETURN, _RETURN = re.compile(r"\r(?!\n)"), re.compile(r"\r")


def _plain_text(source: str, id: str, file: File, suffix: str) -> list[SourceDocument]:
    raw = read_text(source, file)
    if is_sgml(raw):
        return read_sgml(source, raw)
    if not raw.strip():
        raise InputError(source, "is empty")
    limits.check_marks(source, raw.count("\r"))
    text, offsets = rewrite(_LONE_RETURN.sub("\n", raw), _RETURN, lambda match: "")
    return [make_document(source, id, text, raw_offsets=offsets)]


def _sgml(source: str, id: str, file: File, suffix: str) -> list[SourceDocument]:
    return read_sgml(source, read_text(source, file))


def _table(source: str, id: str, file: File, suffix: str) -> Iterator[SourceDocument]:
    # Checking in a pass of its own keeps a bad file out whole without holding a good one in memory.
    seen: dict[str, tuple[int | None, int]] = {}
    for line, document in _table_documents(source, file, suffix):
        first_line, text = seen.setdefault(document.id, (line, hash(document.text)))
        if text != hash(document.text):
            raise InputError(source, f"the id {quoted(document.id)} has another text on line {first_line}", line)
    if all(text == hash("") for _, text in seen.values()):
        raise InputError(source, "holds no document that has a text")
    file.seek(0)
    return (document for _, document in _table_documents(source, file, suffix))


def _table_documents(source: str, file: File, suffix: str) -> Iterator[tuple[int | None, SourceDocument]]:
    for row in read_rows(source, file, _COLUMNS, suffix):
        text = row.cells.get("text", "")
        try:
            date = parse_date(row["date"])
        except ValueError as error:
            raise row.error(str(error)) from None
        # A row number would give the same text another id once rows are added or sorted.
        id = row["id"] or hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
        details = {"title": row["title"], "url": row["url"], "genre": row["genre"]}
        yield row.line, make_document(row.source, id, text, date=date, raw_offsets=(), line=row.line, **details)


READERS: dict[str, Callable[[str, str, File, str], Iterable[SourceDocument]]] = {
    **dict.fromkeys((".txt", ".text", ""), _plain_text),
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    ".pdf": read_pdf,
    ".docx": read_docx,
    **dict.fromkeys(JSON_SUFFIXES + TABLE_SUFFIXES, _table),
    **dict.fromkeys((".sgm", ".sgml", ".xml"), _sgml),
}
