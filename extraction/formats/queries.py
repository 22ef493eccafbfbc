"""Queries, from TAC XML of 2010 to 2014, a table, or pasted names."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.cells import NAME_HEADINGS, TYPE_HEADINGS, find_type, offset_cell, text_cell, type_cell
from extraction.formats.files import File, one_line, open_path, quoted, read_text, suffix_of
from extraction.formats.tables import JSON_SUFFIXES, TABLE_SUFFIXES, Columns, Row, find_delimiter, read_rows, text_rows
from extraction.formats.xml import elements, text_of
from extraction.records import Query, Span
from extraction.slots import Kind, find_slot

QUERY_SUFFIXES = (".xml", ".txt", *TABLE_SUFFIXES, *JSON_SUFFIXES)

_COLUMNS = Columns(
    required={"name": NAME_HEADINGS, "type": TYPE_HEADINGS},
    optional={
        "id": "query_id",
        "aliases": "alias aka also_known_as alternate_names other_names",
        "docid": "document_id document",
        "beg": "",
        "end": "",
        "nodeid": "kb_id",
        "ignore": "ignored_slots",
    },
)
_TYPED_NAME = re.compile(r"(.+?)(?:[,;\t|]\s*(\w+)|\((\w+)\))[,;]?")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")


def read_queries(name: str, file: File) -> list[Query]:
    """Return all the queries of a file, or raise InputError. Their spans count raw offsets, end exclusive."""
    suffix = suffix_of(name)
    if suffix == ".xml":
        return _queries(name, _xml_rows(name, file))
    if suffix in TABLE_SUFFIXES + JSON_SUFFIXES:
        return _queries(name, read_rows(name, file, _COLUMNS))
    if suffix not in ("", ".txt"):
        raise InputError(name, f"queries must be one of {', '.join(QUERY_SUFFIXES)}")
    return parse_names(read_text(name, file), source=name)


def read_queries_at(path: str | Path) -> list[Query]:
    with open_path(path) as file:
        return read_queries(str(path), file)


def parse_names(text: str, default_type: Kind | None = None, source: str = "Pasted names") -> list[Query]:
    """Read one name a line, as "Ada Voss" or "Ada Voss, person", or cells pasted with their header row."""
    limits.check_marks(source, max(map(text.count, "\r\n")))
    if find_delimiter(text, _COLUMNS):
        return _queries(source, text_rows(source, text, _COLUMNS))
    return _queries(source, _name_rows(source, text, default_type))


def _name_rows(source: str, text: str, default_type: Kind | None) -> Iterator[Row]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not (line := _BULLET.sub("", line.strip())):
            continue
        if "name" in _COLUMNS.locate([line]) and not _TYPED_NAME.fullmatch(line[:1000]):
            continue  # The heading of a column that was copied whole.
        name, kind = line, default_type or ""
        match = _TYPED_NAME.fullmatch(line[:1000])
        # "Acme, Inc" ends in no type, but a tab always starts another cell.
        if match and (find_type(match[2] or match[3]) or "\t" in line):
            name, kind = match[1].strip(), match[2] or match[3]
        if name.startswith('"') and name.endswith('"') and name.count('"') == 2:
            name = name[1:-1]
        yield Row(source, number, {"name": name, "type": kind})


def _xml_rows(source: str, file: File) -> Iterator[Row]:
    for number, element in enumerate(elements(source, file, "query"), 1):
        cells = {child.tag: text_of(child) for child in element} | {"id": element.get("id", "")}
        yield Row(
            f"{source}, query {one_line(cells['id'])[:60] or number}", None, cells | {"type": cells.get("enttype", "")}
        )


def _queries(source: str, rows: Iterable[Row]) -> list[Query]:
    queries: dict[str, Query] = {}
    for row in rows:
        query = _query(row)
        if queries.setdefault(query.id, query) == query:
            continue
        if row["id"]:
            raise row.error(f"the id {quoted(query.id)} is used by an earlier query")
        raise row.error(f"{quoted(query.name)} is listed twice with different details; merge them or give each an id")
    if not queries:
        raise InputError(source, "holds no queries")
    return list(queries.values())


def _query(row: Row) -> Query:
    name = text_cell(row, "name", required=True)
    if not any(map(str.isalnum, name)):
        raise row.error(f"the name {quoted(name)} has no letter or digit")
    kind = type_cell(row)
    aliases = dict.fromkeys(filter(None, map(one_line, re.split(r"[;|\n]", row["aliases"]))))
    if any(len(alias) > limits.MAX_NAME_LENGTH for alias in aliases):
        raise row.error(f"an alias is longer than {limits.MAX_NAME_LENGTH} characters; separate aliases with ;")
    node_id = text_cell(row, "nodeid")
    return Query(
        id=text_cell(row, "id") or default_query_id(name, kind),
        name=name,
        type=kind,
        aliases=tuple(alias for alias in aliases if alias != name),
        document_id=text_cell(row, "docid"),
        span=_span(row),
        node_id="" if node_id.startswith("NIL") else node_id,
        ignore=_ignored_slots(row),
    )


def default_query_id(name: str, kind: Kind) -> str:
    """Make an id from the name, so that importing a list again adds nothing."""
    return "_".join([kind, *re.sub(r"[,.:;]", " ", name).split()])[: limits.MAX_NAME_LENGTH]


def _span(row: Row) -> Span | None:
    if not row["beg"]:
        return None
    first, last = offset_cell(row, "beg"), offset_cell(row, "end")
    if last < first:
        raise row.error(f"the end, {last}, comes before the beg, {first}")
    return Span(first, last + 1)


def _ignored_slots(row: Row) -> frozenset[str]:
    names = set()
    for spelling in re.split(r"[\s;]+|,\s*(?=per:|org:)", row["ignore"]):
        if slot := find_slot(spelling.rstrip(",")):
            names.add(slot.name)
        elif spelling:
            raise row.error(f"{quoted(spelling)} in the ignored slots is not a slot")
    return frozenset(names)
