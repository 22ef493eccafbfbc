"""CSV and XLSX tables as people save them: any delimiter, title rows, blank rows, any header spelling."""

import csv
import datetime
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.archives import check_office_file
from extraction.formats.files import FENCE, File, json_lines, quoted, read_text, suffix_of

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_DELIMITERS = ",;\t|"
_HEADER_SEARCH_ROWS = 30

Lines = Iterator[tuple[int, list[str]]]

csv.field_size_limit(limits.MAX_PARSED_BYTES)  # A cell may hold a whole document.


@dataclass(frozen=True)
class Row:
    source: str
    line: int | None
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "").strip()

    def error(self, cause: str) -> InputError:
        return InputError(self.source, cause, self.line)


class Columns:
    """The columns that a reader wants, each with its other headings. An earlier heading wins over a later one."""

    def __init__(self, required: Mapping[str, str], optional: Mapping[str, str]) -> None:
        self.required = list(required)
        self._headings = {
            column: [_heading(heading) for heading in (column, *others.split())]
            for column, others in {**required, **optional}.items()
        }

    def locate(self, cells: Iterable[str]) -> dict[str, int]:
        found = [_heading(cell) for cell in cells]
        positions = {}
        for column, headings in self._headings.items():
            if heading := next((heading for heading in headings if heading in found), None):
                positions[column] = found.index(heading)
        return positions

    def missing_from(self, cells: Iterable[str]) -> list[str]:
        found = self.locate(cells)
        return [column for column in self.required if column not in found]

    def is_header(self, cells: Iterable[str]) -> bool:
        return not self.missing_from(cells)


def _heading(cell: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", cell[:100].lower())


def read_rows(source: str, file: File, columns: Columns, suffix: str | None = None) -> Iterator[Row]:
    """Read CSV, XLSX or JSON Lines, whichever the suffix or else the name says."""
    suffix = suffix or suffix_of(source)
    if suffix in JSON_SUFFIXES:
        return _json_rows(source, file, columns)
    if suffix == ".xlsx":
        return _workbook_rows(source, file, columns)
    return text_rows(source, read_text(source, file), columns)


def find_delimiter(text: str, columns: Columns) -> str | None:
    """Return the delimiter under which one of the first rows is the header."""
    return next((delimiter for _, cells, delimiter in _first_rows(text) if columns.is_header(cells)), None)


def _first_rows(text: str) -> Iterator[tuple[int, list[str], str]]:
    """Cut each of the first lines at each delimiter."""
    head = re.split(r"\r\n?|\n", text[:100_000], maxsplit=_HEADER_SEARCH_ROWS)[:_HEADER_SEARCH_ROWS]
    for number, line in enumerate(head, 1):
        for delimiter in _DELIMITERS:
            yield number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []), delimiter


def text_rows(source: str, text: str, columns: Columns) -> Iterator[Row]:
    if (delimiter := find_delimiter(text, columns)) is None:
        raise _no_header(source, columns, ((line, cells) for line, cells, _ in _first_rows(text)))
    if text.count(delimiter) > limits.MAX_TABLE_CELLS:
        raise InputError(source, f"has more than {limits.MAX_TABLE_CELLS:,} cells; split it")
    return _rows_below_header(source, _csv_lines(source, text, delimiter), columns)


def _no_header(source: str, columns: Columns, lines: Iterable[tuple[int, list[str]]] = ()) -> InputError:
    """Name what is missing from the line that comes nearest to being the header."""
    line, missing = min(
        ((line, columns.missing_from(cells)) for line, cells in lines),
        key=lambda each: len(each[1]),
        default=(0, columns.required),
    )
    needs = f"it needs the columns {', '.join(columns.required)}"
    if missing == columns.required:
        return InputError(source, f"no header row was found; {needs}")
    return InputError(source, f"the header has no {' or '.join(map(quoted, missing))} column; {needs}", line)


def _csv_lines(source: str, text: str, delimiter: str) -> Lines:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(source, 'a quotation mark is not closed; inside a quoted cell, write it as ""', line) from None


def _rows_below_header(source: str, lines: Lines, columns: Columns) -> Iterator[Row]:
    line, header = next(((line, cells) for line, cells in lines if columns.is_header(cells)), (0, []))
    if not header:
        raise _no_header(source, columns)
    positions = columns.locate(header)
    headings = [_heading(cell) for cell in header]
    for position in positions.values():
        if headings.count(headings[position]) > 1:
            raise InputError(source, f"two columns are headed {quoted(header[position])}", line)
    width = max(position for position, cell in enumerate(header) if cell.strip()) + 1
    for count, (line, cells) in enumerate(lines, 1):
        if count > limits.MAX_TABLE_ROWS:
            raise InputError(source, f"has more than {limits.MAX_TABLE_ROWS:,} rows; split it")
        if not any(map(str.strip, cells)) or cells == header or (len(cells) == 1 and cells[0].strip() == FENCE):
            continue
        if extra := next(filter(str.strip, cells[width:]), None):
            raise InputError(
                source, f"{quoted(extra)} is under no heading; quote a cell that holds the delimiter", line
            )
        yield Row(source, line, {column: cells[at] for column, at in positions.items() if at < len(cells)})


def _json_rows(source: str, file: File, columns: Columns) -> Iterator[Row]:
    layouts: dict[tuple[str, ...], dict[str, int]] = {}
    for line, record in json_lines(source, file):
        keys, values = tuple(record), list(record.values())
        if keys not in layouts:
            layouts = {keys: columns.locate(keys)}
        cells = {}
        for column, position in layouts[keys].items():
            value = values[position]
            parts = value if isinstance(value, list) else [value]
            if any(isinstance(part, dict | list) for part in parts):
                raise InputError(source, f"{quoted(keys[position])} must be text or a number", line)
            cells[column] = "\n".join(map(_cell_text, parts))
        if missing := [column for column in columns.required if column not in cells]:
            raise InputError(source, f'"{missing[0]}" is missing', line)
        yield Row(source, line, cells)


def _workbook_rows(source: str, file: File, columns: Columns) -> Iterator[Row]:
    sheets = _sheets(source, file)
    tables = [
        (title, lines)
        for title, lines in sheets
        if any(columns.is_header(cells) for _, cells in islice(lines, _HEADER_SEARCH_ROWS))
    ]
    if not tables:
        raise _no_header(source, columns, (line for _, lines in sheets for line in lines[:_HEADER_SEARCH_ROWS]))
    for title, lines in tables:
        yield from _rows_below_header(source if len(tables) == 1 else f"{source}, sheet {title}", iter(lines), columns)


def _sheets(source: str, file: File) -> list[tuple[str, Sequence[tuple[int, list[str]]]]]:
    import openpyxl

    check_office_file(source, file, limits.MAX_PARSED_BYTES)
    sheets: list[tuple[str, Sequence[tuple[int, list[str]]]]] = []
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles and extensions.
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
                    rows = islice(sheet.iter_rows(max_col=limits.MAX_TABLE_COLUMNS, values_only=True), 2**20)
                    lines = [(line, _filled_part(row)) for line, row in enumerate(rows, 1) if any(row)]
                    sheets.append((sheet.title, lines))
    except Exception:  # openpyxl has no error class of its own for damaged files.
        raise InputError(source, "is damaged or is not an Excel workbook") from None
    return sheets


def _filled_part(row: Sequence[object]) -> list[str]:
    width = len(row)
    while row[width - 1] is None:
        width -= 1
    return list(map(_cell_text, row[:width]))


def _cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
