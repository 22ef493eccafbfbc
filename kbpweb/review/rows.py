"""What a row of the review list shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from extraction.records import Span
from extraction.slots import SLOTS
from kbpweb.corpus.models import Collection
from kbpweb.review.filters import latest_run_id
from kbpweb.review.highlighting import highlight
from kbpweb.runs.models import Fill

_FILL = "pk query_id query__name slot value confidence verdict status first_run_id redundant by_hand response_count"
_RESPONSE = "evidence evidence_start entity_start entity_end value_start value_end"
_COLUMNS = [*_FILL.split(), *(f"best_response__{column}" for column in _RESPONSE.split())]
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
    holder: str


def rows(
    collection: Collection, fill_ids: Sequence[int], blind: bool = False, holders: Mapping[int, str] | None = None
) -> list[Row]:
    """Return the fills' rows in order. A blind row has nothing that hints at a score or at another's verdict."""
    new_run = latest_run_id(collection)
    found = {}
    for columns in Fill.objects.filter(pk__in=fill_ids).values_list(*_COLUMNS):
        pk, query_id, name, slot, value, confidence, verdict, status, run, redundant, by_hand, count = columns[:12]
        text, start, *offsets = columns[12:]
        entity_span, value_span = Span(*offsets[:2]), Span(*offsets[2:])
        notes = {
            "new": run is not None and run == new_run,
            "already in the KB": redundant,
            "added by hand": by_hand and not blind,
            "value not in the text": text is not None and value_span.start == value_span.end,
            f"{count} responses": count > 1 and not blind,
        }
        found[pk] = Row(
            str(pk),
            str(query_id),
            name,
            slot,
            SLOTS[slot].label,
            value,
            confidence="" if blind else repr(confidence),
            percent="" if blind or by_hand else percent(confidence),
            verdict="" if blind else verdict,
            standing="" if blind else standing(verdict, status),
            notes=[note for note, holds in notes.items() if holds],
            evidence=None if text is None else highlight(text, [entity_span], [value_span], start),
            holder=(holders or {}).get(pk, ""),
        )
    return [found[pk] for pk in fill_ids if pk in found]


def standing(verdict: str, status: str) -> str:
    """What voting has made of a fill that nobody has judged."""
    return "" if verdict else _STANDINGS.get(status, "")


def percent(confidence: float) -> str:
    # The model is never certain, so it is not rounded to certainty.
    return f"{min(round(confidence * 100), 99)}%"
