"""What a row of the review list shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F
from django.utils.safestring import SafeString

from extraction.records import Span
from extraction.slots import SLOTS
from kbpweb.corpus.models import Collection
from kbpweb.review.filters import latest_run_id
from kbpweb.review.highlighting import highlight
from kbpweb.review.templatetags.fills import readable
from kbpweb.runs.models import MANUAL, Fill, Verdict

_OWN = ("pk", "query_id", "slot", "value", "confidence", "verdict", "status", "first_run_id", "redundant", "pipelines")
_SPANS = ("evidence", "evidence_start", "entity_start", "entity_end", "value_start", "value_end")
_JOINED = {
    "entity": F("query__name"),
    "document": F("best_response__document"),
    "title": F("best_response__document__title"),
    "external_id": F("best_response__document__external_id"),
    **{column: F(f"best_response__{column}") for column in _SPANS},
}
_CONFIRMED_IN_VAIN = (Verdict.CORRECT, Fill.Status.OUTVOTED)
_STANDINGS: dict[str, str] = {
    Fill.Status.OUTVOTED: "outvoted",
    Fill.Status.DUPLICATE: "duplicate",
    Fill.Status.REJECTED: "settled",
}


@dataclass(slots=True)
class Row:
    id: str  # Numbers are text already, because templates are slow to format them.
    query_id: str
    entity: str
    slot: str
    slot_label: str
    value: str
    confidence: str
    percent: str
    verdict: str
    standing: str
    notes: list[str]
    evidence: SafeString | None
    source: str
    source_path: str  # Below the review pages' root.
    holder: str


def rows(
    collection: Collection, fill_ids: Sequence[int], blind: bool = False, holders: Mapping[int, str] | None = None
) -> list[Row]:
    """Return the fills' rows in order. A blind row has nothing that hints at a score or at another's verdict."""
    new_run = latest_run_id(collection)
    fills = Fill.objects.filter(pk__in=fill_ids).annotate(**_JOINED).values_list(*_OWN, *_JOINED, named=True)
    found = {fill.pk: _row(fill, new_run, blind, (holders or {}).get(fill.pk, "")) for fill in fills}
    return [found[pk] for pk in fill_ids if pk in found]


def _row(fill: Any, new_run: int | None, blind: bool, holder: str) -> Row:
    entity, value = Span(fill.entity_start, fill.entity_end), Span(fill.value_start, fill.value_end)
    has_evidence, by_hand = fill.evidence is not None, MANUAL in fill.pipelines
    notes = {
        "new": new_run is not None and fill.first_run_id == new_run,
        "already in the KB": fill.redundant,
        "added by hand": by_hand and not blind,
        "a rival is confirmed too": (fill.verdict, fill.status) == _CONFIRMED_IN_VAIN and not blind,
        "value not in the text": has_evidence and value.start == value.end,
    }
    return Row(
        id=str(fill.pk),
        query_id=str(fill.query_id),
        entity=fill.entity,
        slot=fill.slot,
        slot_label=SLOTS[fill.slot].label,
        value=readable(fill),
        confidence="" if blind else repr(fill.confidence),
        percent=percent(fill.confidence) if has_evidence and not (blind or by_hand) else "",
        verdict="" if blind else fill.verdict,
        standing="" if blind else standing(fill.verdict, fill.status, fill.confidence),
        notes=[note for note, holds in notes.items() if holds],
        evidence=highlight(fill.evidence, [entity], [value], fill.evidence_start) if has_evidence else None,
        source=fill.title or fill.external_id,
        source_path=f"documents/{fill.document}/?query={fill.query_id}&at={value.start}#here",
        holder=holder,
    )


def standing(verdict: str, status: str, confidence: float) -> str:
    """What voting has made of a fill that nobody has judged."""
    if verdict:
        return ""
    # A fill that a rival settles keeps its confidence.
    return "evidence rejected" if status == Fill.Status.REJECTED and not confidence else _STANDINGS.get(status, "")


def percent(confidence: float) -> str:
    # The model is never certain, so it is not rounded to certainty.
    return f"{min(round(confidence * 100), 99)}%"
