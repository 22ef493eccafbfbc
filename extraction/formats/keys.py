"""Reads TAC assessment files (keys) of 2010 to 2014. The number of columns tells the year."""

from typing import NamedTuple

from extraction.errors import InputError
from extraction.formats.files import File, numbered_lines, quoted, read_text
from extraction.formats.runs import Provenance, cited, slot_name, spans
from extraction.formats.tables import Row

CORRECT, REDUNDANT, IGNORED, INEXACT, WRONG = "CRIXW"
BEST_FIRST = (CORRECT, REDUNDANT, IGNORED, INEXACT, WRONG)

_JUDGMENTS = {"1": CORRECT, "2": REDUNDANT, "3": INEXACT, "-1": WRONG} | {letter: letter for letter in BEST_FIRST}
_YEARS = {11: 2010, 10: 2012, 12: 2013, 8: 2014}
_LAYOUTS = {
    2010: "- query - slot document - - - filler class judgment",
    2011: "- pair document judgment class filler",
    2012: "- pair document judgment class filler - filler_spans - justification_spans",
    2013: "- pair document filler filler_spans entity_spans justification_spans - - - judgment class",
    2014: "- pair document filler filler_provenance judgment - class",
}


class KeyRow(NamedTuple):
    line: int
    query_id: str
    slot: str  # As in a run: `slots.find_slot` gives today's slot, or None for the surprise task of 2010.
    provenance: Provenance
    filler: str
    judgment: str
    equivalence: str  # Empty when the row has no class.

    @property
    def document_id(self) -> str:
        return self.provenance.document_id


class Key(NamedTuple):
    year: int
    rows: list[KeyRow]


def read_key(name: str, file: File) -> Key:
    rows, key_year = [], 0
    for number, line in numbered_lines(read_text(name, file)):
        columns = line.split("\t")
        year = _YEARS.get(len(columns), 2011)
        if year == 2011 and len(columns) <= 6:
            columns = line.split(maxsplit=5)
        names = _LAYOUTS[year].split()
        row = Row(name, number, dict(zip(names, columns, strict=False)))
        if row["document"] == "NIL":
            continue
        if len(columns) != len(names):
            cause = "TAC keys have 11 (2010), 6 (2011), 10 (2012), 12 (2013) or 8 (2014)"
            raise row.error(f"has {len(columns)} columns; {cause}")
        if year != (key_year := key_year or year):
            raise row.error(f"has {len(columns)} columns, unlike the lines above it")
        rows.append(_key_row(row, number, year))
    if not rows:
        raise InputError(name, "holds no assessments")
    return Key(key_year, rows)


def _key_row(row: Row, line: int, year: int) -> KeyRow:
    query_id, _, slot = (row["query"], "", row["slot"]) if year == 2010 else row["pair"].partition(":")
    if not slot:
        raise row.error(f"{quoted(query_id)} should be a query id and a slot, as in SF_001:per:title")
    if (judgment := _JUDGMENTS.get(row["judgment"].upper())) is None:
        raise row.error(f"the judgment {quoted(row['judgment'])} is not one of {', '.join(_JUDGMENTS)}")
    if year == 2014:
        provenance = cited(row, row["document"], row["filler_provenance"])
    else:
        # Some keys write 0 or NIL where a span is absent.
        cells = (row[f"{part}_spans"] for part in ("filler", "entity", "justification"))
        filler, entity, justification = (spans(row, "" if cell in ("0", "NIL") else cell) for cell in cells)
        provenance = Provenance(row["document"], filler, entity, justification)
    equivalence = "" if row["class"] == "0" else row["class"]
    return KeyRow(line, query_id, slot_name(row, slot), provenance, row["filler"], judgment, equivalence)
