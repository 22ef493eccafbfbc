"""Either kind of key as an answer key: JSON lines, or TAC assessments judged by the string alone."""

from collections import defaultdict

from extraction.formats.files import File, read_bytes, suffix_of
from extraction.formats.keys import CORRECT, IGNORED, REDUNDANT, Key, read_key
from extraction.slots import SLOTS, Kind, find_slot
from extraction.training.keys import Answer, AnswerKey, parse_answer_key, spelling
from extraction.values.dates import read_date


def read_any_key(name: str, file: File) -> AnswerKey:
    if suffix_of(name) in (".jsonl", ".json"):
        return parse_answer_key(name, read_bytes(name, file))
    return _from_assessments(read_key(name, file))


def _from_assessments(key: Key) -> AnswerKey:
    """An equivalence class is one answer, as is a whole single-valued slot. Redundant ones neither earn nor cost."""
    classes: dict[tuple[str, str, str, bool], set[str]] = defaultdict(set)
    for row in key.rows:
        if row.judgment in (CORRECT, REDUNDANT, IGNORED) and (slot := find_slot(row.slot)):
            equivalence = "" if slot.single else row.equivalence or spelling(row.filler)
            # Keys before 2012 give dates as they were written.
            forms = {row.filler, (slot.kinds[0] == Kind.DATE and read_date(row.filler)) or row.filler}
            classes[row.query_id, slot.name, equivalence, row.judgment == CORRECT].update(map(spelling, forms))
    answers = (Answer(query, slot, frozenset(forms), required) for (query, slot, _, required), forms in classes.items())
    return AnswerKey(SLOTS, answers)
