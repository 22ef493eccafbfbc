"""Markdown, HTML, PDF and DOCX, each through its own library. The stored text is paragraphs without markup."""

import datetime
import html
import json
import re
import subprocess
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.archives import check_office_file
from extraction.formats.files import File, decode, one_line, read_bytes, read_text
from extraction.formats.source import SourceDocument, first_date, make_document

_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w+:.*?\n)---[ \t]*(?:\n|$)", re.DOTALL)
_FRONT_FIELD = re.compile(r"^(\w+):[ \t]*(.*)$", re.MULTILINE)
_TAG = re.compile(r"<!--.*?(?:-->|$)|<[^<>]*>", re.DOTALL)
_HTML_MENUS = ["//nav", "//body/footer", "//*[@role='navigation']"]
_HTML_DATES = """//meta[@property='article:published_time' or @itemprop='datePublished'
    or contains(' date pubdate publishdate dc.date dcterms.created ', concat(' ', translate(@name, 'DC', 'dc'), ' '))
]/@content"""
_HTML_DATA = "//script[@type='application/ld+json']/text()"
_DATE_PUBLISHED = re.compile(r'"datePublished"\s*:\s*"([^"]*)"')
# Such a file is dated when it was printed or scanned, which would make "on Monday" the wrong day.
_PRINTER = re.compile(r"Chrom|Mozilla|Firefox|Safari|Skia|Print To PDF|Scan|OCR|Tesseract", re.IGNORECASE)
_TEMPLATE_DATE = datetime.datetime(2013, 12, 23, 23, 15, tzinfo=datetime.UTC)  # Of every file made by python-docx.
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {f"{_WORD}tab": " ", f"{_WORD}br": " ", f"{_WORD}cr": " ", f"{_WORD}noBreakHyphen": "-"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def _article(
    source: str,
    id: str,
    paragraphs: Iterable[str],
    title: str,
    date: datetime.date | None,
    url: str = "",
    genre: str = "",
) -> list[SourceDocument]:
    text = "\n\n".join(filter(None, map(one_line, paragraphs)))
    if not text:
        raise InputError(source, "holds no text")
    return [make_document(source, id, text, title=title, date=date, url=url, genre=genre)]


def read_markdown(source: str, id: str, file: File, suffix: str) -> list[SourceDocument]:
    from markdown_it import MarkdownIt

    text = re.sub(r"\r\n?", "\n", read_text(source, file, limits.MAX_MARKUP_BYTES))
    limits.check_marks(source, sum(map(text.count, "\n*_`[<|&\\")))
    front = _FRONT_MATTER.match(text)
    fields = {name.lower(): value.strip("\"' ") for name, value in _FRONT_FIELD.findall(front[1] if front else "")}
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text[front.end() if front else 0 :])
    paragraphs = [_markdown_text(token) for token in tokens]
    title = fields.get("title") or next(
        (paragraphs[at + 1] for at, token in enumerate(tokens) if token.tag == "h1"), ""
    )
    url = fields.get("url") or fields.get("source", "")
    return _article(source, id, paragraphs, title, first_date(fields.get("date", "")), url, fields.get("genre", ""))


def _markdown_text(token: Any) -> str:
    if token.type == "inline":
        return "".join(map(_markdown_text, token.children))
    if token.type == "html_block":
        return html.unescape(_TAG.sub(" ", token.content))
    if token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
        return " "
    return token.content if token.type in ("text", "code_inline", "code_block", "fence") else ""


def read_html(source: str, id: str, file: File, suffix: str) -> list[SourceDocument]:
    with warnings.catch_warnings(action="ignore"):  # About proxies, though nothing is downloaded.
        import trafilatura
        from bs4.dammit import EncodingDetector
        from trafilatura.settings import Extractor

    data = read_bytes(source, file, limits.MAX_MARKUP_BYTES)
    limits.check_marks(source, data.count(b"<"))
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    # As in a browser, a page that says Latin-1 means Windows-1252.
    tree = trafilatura.load_html(decode(source, data, None if declared in ("iso-8859-1", "latin1") else declared))
    if tree is None:
        raise InputError(source, "is not an HTML page")
    # trafilatura would take any date in the article for the day on which it was written.
    stated = [date for script in tree.xpath(_HTML_DATA) for date in _DATE_PUBLISHED.findall(script)]
    date = first_date(*tree.xpath(_HTML_DATES), *stated, *tree.xpath("(//time/@datetime)[1]"))
    options = Extractor(output_format="python", comments=False, with_metadata=True)
    options.min_extracted_size = 1  # Below this size it gives up on the article and takes the whole page.
    options.date_params["extensive_search"] = False
    page: Any = trafilatura.bare_extraction(tree, options=options, prune_xpath=_HTML_MENUS)
    if page is None:
        raise InputError(source, "holds no article")
    return _article(source, id, (page.text or "").split("\n"), page.title or "", date, page.url or "", "web")


def read_pdf(source: str, id: str, file: File, suffix: str) -> list[SourceDocument]:
    bounds = (limits.MAX_PDF_MEMORY, limits.MAX_PDF_PAGES, limits.MAX_DOCUMENT_LENGTH)
    command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_process.py")), *map(str, bounds)]
    try:
        done = subprocess.run(
            command, input=read_bytes(source, file), capture_output=True, timeout=limits.MAX_PDF_SECONDS, check=True
        )
    except subprocess.TimeoutExpired:
        raise InputError(source, f"takes more than {limits.MAX_PDF_SECONDS} s to read; split it") from None
    except subprocess.CalledProcessError:
        cause = f"is damaged, or needs more than {limits.MAX_PDF_MEMORY // limits.MB:,} MB of memory to read"
        raise InputError(source, cause) from None
    pdf = json.loads(done.stdout)
    if "error" in pdf:
        raise InputError(source, pdf["error"])
    pages = len(pdf["pages"])
    blank = sum(not any(map(str.isalpha, page)) for page in pdf["pages"])
    if blank == pages or blank > pages / 2:  # A scan may have a typed cover.
        where = "" if blank == pages else f" on {blank} of its {pages} pages"
        raise InputError(source, f"has no text layer{where}, so it is probably a scan; run OCR on it first")
    is_printout = _PRINTER.search(f"{pdf['Creator']} {pdf['Producer']}")
    date = None if is_printout else first_date(pdf["CreationDate"].lstrip("D:")[:8])
    [document] = _article(source, id, _pdf_paragraphs(pdf["pages"]), pdf["Title"], date)
    if not pdf["scanned"]:
        return [document]
    left_out = f"{_page_ranges(pdf['scanned'])} of {pages}, probably scanned, with no text layer; the rest was read"
    return [replace(document, left_out=left_out)]


def _page_ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"pages {ranges}" if numbers[1:] else f"page {ranges}"


def _pdf_paragraphs(pages: list[str]) -> Iterator[str]:
    """Join lines again. A PDF has no paragraphs, but one ends at a short line unless the sentence plainly goes on."""
    # PDFium marks the hyphen of a word that is broken across lines.
    text = re.sub("[\x02\ufffe]\\s*(.?)", lambda match: "-" * match[1].isupper() + match[1], "\n".join(pages))
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    widths = sorted(len(line) for page in pages for line in re.split("[\n\x02\ufffe]", page) if line.strip())
    full_width = widths[len(widths) * 9 // 10]
    paragraph = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        paragraph.append(line)
        share = 0.85 if line.rstrip("\"”’')").endswith((".", "!", "?")) else 0.6
        if not following or (len(line) < share * full_width and not following[0].islower() and line[-1] != ","):
            yield " ".join(paragraph)
            paragraph = []


def read_docx(source: str, id: str, file: File, suffix: str) -> list[SourceDocument]:
    import docx

    check_office_file(source, file, limits.MAX_MARKUP_BYTES)
    try:
        document = docx.Document(file)
        paragraphs = _docx_paragraphs(document.element.body)
        title, created = document.core_properties.title, document.core_properties.created
    except Exception:  # python-docx has no error class of its own for damaged files.
        raise InputError(source, "is damaged or is not a Word document") from None
    return _article(source, id, paragraphs, title, created.date() if created and created != _TEMPLATE_DATE else None)


def _docx_paragraphs(body: Any) -> list[str]:
    """Read the XML itself, since `Document.paragraphs` leaves out tables, text boxes and tracked insertions."""
    for repeated in list(body.iter(_FALLBACK, f"{_WORD}moveFrom")):
        repeated.clear()
    paragraphs: dict[Any, list[str]] = {}
    for element in body.iter(f"{_WORD}t", *_WORD_MARKS):
        paragraph = next(element.iterancestors(f"{_WORD}p"), None)
        paragraphs.setdefault(paragraph, []).append(_WORD_MARKS.get(element.tag) or element.text or "")
    return ["".join(pieces) for pieces in paragraphs.values()]
