"""Streams a table as CSV or XLSX, so that no spreadsheet program takes a user's text for a formula."""

import codecs
import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from xml.sax.saxutils import escape

from extraction.formats.results import Cell

Rows = Iterable[Sequence[Cell]]

SHEET_ROWS = 1_048_575  # Excel's limit, less the header.
_CELL_LENGTH = 32_767
_BATCH = 500
# Apostrophes are included so that a value which already starts with one can be told from a guarded one.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_EXCEL_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONSHIPS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml"
XLSX_TYPE = f"{_CONTENT}.sheet"


def unguard(cell: str) -> str:
    """Undo the apostrophe that `csv_chunks` puts before a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_chunks(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without it Excel misreads accents.
    for batch in _batches(chain([header], rows)):
        text = io.StringIO()
        csv.writer(text).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in batch
        )
        yield text.getvalue().encode()


def xlsx_chunks(header: Sequence[str], rows: Rows, sheet_rows: int = SHEET_ROWS) -> Iterator[bytes]:
    """Yield a workbook as it is zipped. openpyxl gives no byte until it has written every row."""
    pipe, rows, sheets = _Pipe(), iter(rows), 0
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        while (first := list(islice(rows, 1))) or not sheets:
            sheets += 1
            with archive.open(f"xl/worksheets/sheet{sheets}.xml", "w") as sheet:
                sheet.write(_sheet_start(len(header)).encode())
                for batch in _batches(chain([header], first, islice(rows, sheet_rows - 1))):
                    sheet.write("".join(f"<row>{''.join(map(_cell, row))}</row>" for row in batch).encode())
                    yield pipe.drain()
                sheet.write(b"</sheetData></worksheet>")
        for name, content in _workbook_parts(sheets).items():
            archive.writestr(name, content)
    yield pipe.drain()


def _batches(rows: Rows) -> Iterator[list[Sequence[Cell]]]:
    rows = iter(rows)
    return iter(lambda: list(islice(rows, _BATCH)), [])


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._chunks.append(data)
        return len(data)

    def drain(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def _cell(value: Cell) -> str:
    if value is None or value == "":
        return "<c/>"
    if isinstance(value, str):
        text = _EXCEL_ESCAPE.sub("_x005F_", _NOT_XML.sub(" ", escape(value[:_CELL_LENGTH])))
        return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
    return f'<c t="b"><v>{value:d}</v></c>' if isinstance(value, bool) else f"<c><v>{value}</v></c>"


def _sheet_start(columns: int) -> str:
    return (
        f'<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<cols><col min="1" max="{columns}" width="20" customWidth="1"/></cols><sheetData>'
    )


def _workbook_parts(sheet_count: int) -> dict[str, str]:
    def each_sheet(template: str) -> str:
        return "".join(template.format(n=n) for n in range(1, sheet_count + 1))

    def relationships(content: str) -> str:
        return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{content}</Relationships>'

    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_CONTENT}.sheet.main+xml"/>'
        + each_sheet(f'<Override PartName="/xl/worksheets/sheet{{n}}.xml" ContentType="{_CONTENT}.worksheet+xml"/>')
        + "</Types>",
        "_rels/.rels": relationships(
            f'<Relationship Id="rId1" Type="{_RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/>'
        ),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONSHIPS}">'
        + "<bookViews><workbookView/></bookViews><sheets>"
        + each_sheet('<sheet name="Sheet{n}" sheetId="{n}" r:id="rId{n}"/>')
        + "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": relationships(
            each_sheet(
                f'<Relationship Id="rId{{n}}" Type="{_RELATIONSHIPS}/worksheet" Target="worksheets/sheet{{n}}.xml"/>'
            )
        ),
    }
