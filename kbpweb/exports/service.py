"""Exports: which fills, in which format. Pages, the API and `kbp fill` all stream from here."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from django.db.models import Q, QuerySet, TextChoices

from extraction.errors import InputError
from extraction.formats.rdf import turtle_blocks
from extraction.formats.results import TABLE_HEADER, Result, json_line, table_rows
from extraction.formats.spreadsheets import XLSX_TYPE, csv_chunks, xlsx_chunks
from extraction.formats.tac import tac_lines
from kbpweb.corpus.models import Collection
from kbpweb.exports.fills import QUERY_ORDER, results_of
from kbpweb.exports.labels import label_lines
from kbpweb.learning.acceptance import accepted_fills
from kbpweb.queries.models import Query
from kbpweb.review.audit import aimed_precision
from kbpweb.runs.models import IS_CANDIDATE, Fill, Verdict

_CHUNK_BYTES = 64_000


class Selection(TextChoices):
    CHOSEN = "chosen", "Chosen by voting, with verdicts respected"
    CONFIRMED = "confirmed", "Confirmed only"
    ACCEPTED = "accepted", "Confirmed, plus those that the audit accepts at a precision"
    ALL = "all", "Every candidate, with its status and verdict"


@dataclass(frozen=True)
class Export:
    collection: Collection
    format: str = "tac2013"
    selection: str = Selection.CHOSEN
    precision: float | None = None  # Of the fills accepted unseen. By default, that of the latest audit.
    query_ids: Sequence[int] | None = None  # Primary keys; None for every query.

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise InputError("Export", f"the format must be one of {', '.join(FORMATS)}")
        if self.selection not in Selection.values:
            raise InputError("Export", f"the fills must be one of {', '.join(Selection.values)}")
        if self.precision is not None and not 0 < self.precision < 1:
            raise InputError("Export", "the precision must lie between 0 and 1")
        if self.selection == Selection.ALL and FORMATS[self.format].asserts_fills:
            cause = f"{FORMATS[self.format].label} cannot mark a fill as wrong, so it cannot hold every candidate"
            raise InputError("Export", cause)

    def queries(self) -> QuerySet[Query]:
        queries = self.collection.queries.order_by(QUERY_ORDER)
        return queries if self.query_ids is None else queries.filter(pk__in=self.query_ids)

    def fills(self) -> QuerySet[Fill]:
        fills = self.collection.fills.all()
        if self.query_ids is not None:
            fills = fills.filter(query__in=self.query_ids)
        match self.selection:
            case Selection.CHOSEN:
                return fills.filter(status=Fill.Status.CHOSEN)
            case Selection.CONFIRMED:
                return fills.filter(verdict=Verdict.CORRECT)
            case Selection.ACCEPTED:
                accepted = accepted_fills(self.collection, self.precision or aimed_precision(self.collection))
                return fills.filter(Q(verdict=Verdict.CORRECT) | Q(pk__in=accepted))
        return fills.filter(IS_CANDIDATE)

    def results(self, **options: bool) -> Iterator[Result]:
        return results_of(self.fills(), unseen_are_accepted=self.selection == Selection.ACCEPTED, **options)

    def chunks(self) -> Iterator[bytes]:
        chunk = bytearray()
        for piece in FORMATS[self.format].write(self):
            chunk += piece.encode() if isinstance(piece, str) else piece
            if len(chunk) >= _CHUNK_BYTES:
                yield bytes(chunk)
                chunk.clear()
        yield bytes(chunk)

    def save(self, path: str | Path) -> None:
        """Write the export to a file. A failure leaves an existing file as it was."""
        target = Path(path)
        try:
            if target.exists() and not target.is_file():  # Such as /dev/stdout.
                self._write(target)
                return
            target = target.resolve()
            draft = target.with_name(f".{uuid.uuid4().hex}.part")
            try:
                self._write(draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(str(path), f"cannot be written: {(error.strerror or 'unknown cause').lower()}") from None

    def _write(self, path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(self.chunks())


def _tac(export: Export, year: int) -> Iterator[str]:
    queries = {query.external_id: query.record() for query in export.queries()}
    # Both come in the same order. A query added between the two reads is left out.
    groups = groupby((r for r in export.results(raw_spans=True) if r.query_id in queries), attrgetter("query_id"))
    query_id, results = next(groups, ("", iter(())))
    for query in queries.values():
        yield "".join(tac_lines(query, results if query.id == query_id else (), year=year))
        if query.id == query_id:
            query_id, results = next(groups, ("", iter(())))


def _csv(export: Export) -> Iterator[bytes]:
    return csv_chunks(TABLE_HEADER, table_rows(export.results()))


def _xlsx(export: Export) -> Iterator[bytes]:
    return xlsx_chunks(TABLE_HEADER, table_rows(export.results()))


def _json_lines(export: Export) -> Iterator[bytes]:
    return map(json_line, export.results(all_evidence=True))


def _turtle(export: Export) -> Iterator[str]:
    return turtle_blocks(export.results(), f"urn:kbpweb:collection/{export.collection.pk}/")


def _labels(export: Export) -> Iterator[bytes]:
    return label_lines(export.collection, export.queries())


@dataclass(frozen=True)
class Format:
    label: str
    description: str
    file_ending: str
    content_type: str
    write: Callable[[Export], Iterable[str | bytes]]
    asserts_fills: bool = False  # Whatever it holds is read as true.


_TSV, _NDJSON = "text/tab-separated-values; charset=utf-8", "application/x-ndjson"

FORMATS = {
    "csv": Format("CSV", "One row a fill, with its best evidence.", ".csv", "text/csv; charset=utf-8", _csv),
    "xlsx": Format("Excel", "The same table as a workbook.", ".xlsx", XLSX_TYPE, _xlsx),
    "jsonl": Format("JSON Lines", "Each fill with its verdict and all its evidence.", ".jsonl", _NDJSON, _json_lines),
    "turtle": Format("RDF Turtle", "schema.org terms, with sources.", ".ttl", "text/turtle", _turtle, True),
    "tac2013": Format("TAC 2013", "Nine columns, with NILs.", "-2013.tsv", _TSV, partial(_tac, year=2013), True),
    "tac2014": Format("TAC 2014", "Seven columns, with NILs.", "-2014.tsv", _TSV, partial(_tac, year=2014), True),
    "labels": Format(
        "Training labels", "Every judged sentence, whichever fills are picked.", "-labels.jsonl", _NDJSON, _labels
    ),
}
