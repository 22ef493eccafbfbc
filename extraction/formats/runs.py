"""Reads TAC slot filling runs of 2010 to 2014. The number of columns tells the year."""

import re
from typing import NamedTuple

from extraction.errors import InputError
from extraction.formats.cells import confidence_cell
from extraction.formats.files import File, numbered_lines, quoted, read_text
from extraction.formats.tables import Row
from extraction.records import Span
from extraction.slots import find_slot

# Until 2012 these were two slots. They stay apart here, because a key of those years judges them apart.
UNMERGED_SLOTS = ("per:employee_of", "per:member_of")
_SURPRISE_SLOTS = ("per:awards_won", "per:charities_supported", "per:diseases", "org:products")
_YEARS = {10: 2012, 9: 2013, 7: 2014, 5: 2010}
_RANGE = re.compile(r"([0-9]{1,9})[-:]([0-9]{1,9})")
_CITATION = re.compile(r"\s*(.+?):([0-9]{1,9}-[0-9]{1,9})\s*(?:[,;]|$)")


class Provenance(NamedTuple):
    """Where a filler comes from, in raw offsets with the end exclusive."""

    document_id: str
    filler: tuple[Span, ...] = ()
    entity: tuple[Span, ...] = ()
    justification: tuple[Span, ...] = ()
    elsewhere: tuple[tuple[str, Span], ...] = ()  # A line of 2014 may cite other documents too.


class RunLine(NamedTuple):
    line: int
    query_id: str
    slot: str
    run_id: str
    provenance: Provenance | None = None  # None in a NIL line.
    filler: str = ""
    confidence: float = 1.0


def read_run(name: str, file: File) -> list[RunLine]:
    return parse_run(name, read_text(name, file))


def parse_run(source: str, text: str) -> list[RunLine]:
    lines, years = [], set()
    for number, line in numbered_lines(text):
        row = Row(source, number, {})
        columns = [column.strip() for column in line.strip().split("\t")]
        if len(columns) < 4:
            columns = line.strip().split(maxsplit=4)
        if len(columns) < 4:
            raise row.error(
                "a TAC response needs a query id, a slot, a run id, and then NIL or a document and a filler"
            )
        head = (number, columns[0], slot_name(row, columns[1]), columns[2])
        if columns[3] == "NIL" and (len(columns) == 4 or not columns[4] or columns[4] == "NIL"):
            lines.append(RunLine(*head))
            continue
        if len(columns) not in _YEARS:
            raise row.error(
                f"has {len(columns)} columns; TAC runs have 5 (2010, 2011), 10 (2012), 9 (2013) or 7 (2014)"
            )
        years.add(year := _YEARS[len(columns)])
        if len(years) > 1:
            raise row.error(f"has {len(columns)} columns, unlike the lines above it")
        if not (columns[3] and columns[4]):
            raise row.error("the document or the filler is missing")
        confidence = confidence_cell(Row(source, number, {"confidence": "" if year == 2010 else columns[-1]}))
        lines.append(RunLine(*head, _provenance(row, year, columns), columns[4], confidence))
    if not lines:
        raise InputError(source, "holds no responses")
    return lines


def _provenance(row: Row, year: int, columns: list[str]) -> Provenance:
    if year == 2012:
        filler, justification = (spans(row, "-".join(filter(None, columns[at : at + 2]))) for at in (5, 7))
        return Provenance(columns[3], filler, (), justification)
    if year == 2013:
        return Provenance(columns[3], spans(row, columns[5]), spans(row, columns[6]), spans(row, columns[7]))
    return cited(row, columns[3], columns[5]) if year == 2014 else Provenance(columns[3])


def slot_name(row: Row, spelling: str) -> str:
    if spelling.lower() in UNMERGED_SLOTS + _SURPRISE_SLOTS:
        return spelling.lower()
    if slot := find_slot(spelling):
        return slot.name
    raise row.error(f"{quoted(spelling)} is not a TAC slot")


def spans(row: Row, text: str) -> tuple[Span, ...]:
    """Read "12-20,31-40", whose ends are inclusive."""
    found = []
    for part in filter(None, map(str.strip, text.split(","))):
        if not (match := _RANGE.fullmatch(part)):
            raise row.error(f"{quoted(text)} is not a list of offsets such as 212-223")
        found.append(Span(int(match[1]), int(match[2]) + 1))
    return tuple(found)


def cited(row: Row, relation: str, filler: str) -> Provenance:
    """Read the two provenance columns of 2014. The main document is the one that holds the filler."""
    justifications, fillers = _citations(row, relation), _citations(row, filler)
    if filler and not fillers:
        raise row.error(f"{quoted(filler)} is not a provenance such as DOC_01:212-223")
    main = next((document for document, _ in fillers + justifications), relation)
    return Provenance(
        main,
        filler=tuple(span for document, span in fillers if document == main),
        justification=tuple(span for document, span in justifications if document == main),
        elsewhere=tuple(citation for citation in fillers + justifications if citation[0] != main),
    )


def _citations(row: Row, text: str) -> list[tuple[str, Span]]:
    found, position = [], 0
    while match := _CITATION.match(text, position, 5000):
        found.append((match[1], spans(row, match[2])[0]))
        position = match.end()
    if found and position < len(text):
        raise row.error(f"{quoted(text[position:])} is not a provenance such as DOC_01:212-223")
    return found


def read_pairs(name: str, file: File) -> list[tuple[str, str]]:
    """Read the file that NIST's scorer takes as `slots=`: one QUERY:SLOT a line."""
    pairs = [(number, *line.strip().partition(":")) for number, line in numbered_lines(read_text(name, file))]
    return [(query_id, slot_name(Row(name, number, {}), slot or query_id)) for number, query_id, _, slot in pairs]
