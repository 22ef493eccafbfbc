"""NIST's slot filling scorer (SFScore 1.4.1), for keys and runs of 2010 to 2014."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import add

from extraction.evaluation.metrics import Score
from extraction.formats.keys import BEST_FIRST, CORRECT, IGNORED, INEXACT, REDUNDANT, WRONG, Key, KeyRow
from extraction.formats.runs import UNMERGED_SLOTS, RunLine
from extraction.slots import SLOTS

Pair = tuple[str, str]  # A query id and a slot.

_MERGED_SLOT = "per:employee_or_member_of"


@dataclass(frozen=True)
class Flags:
    anydoc: bool = False
    ignoreoffsets: bool = False
    nocase: bool = False


@dataclass
class Counts:
    responses: int = 0
    correct: int = 0
    in_kb: int = 0
    repeated: int = 0
    inexact: int = 0
    wrong: int = 0
    ignored: int = 0
    unassessed: int = 0  # Not in the key, and so counted as wrong.
    surplus: int = 0  # Lines after the first for a single-valued slot, which are not scored.
    answers: int = 0
    kb_answers: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(add, vars(self).values(), vars(other).values()))

    def official(self, year: int) -> Score:
        if year == 2013:
            return Score(self.correct + self.in_kb, self.responses, self.answers + self.kb_answers)
        return Score(self.correct, self.responses, self.answers)

    def diagnostic(self) -> Score:
        """Leave out what the reference KB already holds."""
        return Score(self.correct, self.responses - self.in_kb, self.answers)


@dataclass
class Report:
    by_slot: dict[str, Counts] = field(default_factory=dict)
    unscored_pairs: int = 0  # They have answers in the key but lie outside the scope, which raises recall.

    @property
    def total(self) -> Counts:
        return sum(self.by_slot.values(), Counts())


def score(key: Key, run: Sequence[RunLine], flags: Flags | None = None, scope: Iterable[Pair] | None = None) -> Report:
    """Score the pairs in `scope`, or else, as NIST does, those that the run has a line for."""
    # Employees and members stay apart only if the key and the run both keep them apart.
    merge = key.year >= 2013 or _MERGED_SLOT in {row.slot for row in key.rows} | {line.slot for line in run}

    def pairs(query_id: str, slot: str) -> list[Pair]:
        if slot in (*UNMERGED_SLOTS, _MERGED_SLOT) and merge:
            return [(query_id, _MERGED_SLOT)]
        return [(query_id, name) for name in (UNMERGED_SLOTS if slot == _MERGED_SLOT else [slot])]

    rows, lines = defaultdict(list), defaultdict(list)
    for row in key.rows:
        rows[pairs(row.query_id, row.slot)[0]].append(row)
    for line in run:
        lines[pairs(line.query_id, line.slot)[0]].append(line)
    scored = set(lines) if scope is None else {pair for given in scope for pair in pairs(*given)}
    report = Report()
    for pair in sorted(scored):
        slot = pair[1]
        counts = _Assessments(rows[pair], key.year, flags or Flags()).count(
            lines[pair], slot in SLOTS and SLOTS[slot].single
        )
        report.by_slot[slot] = report.by_slot.get(slot, Counts()) + counts
    report.unscored_pairs = sum(any(row.judgment == CORRECT for row in rows[pair]) for pair in rows.keys() - scored)
    return report


class _Assessments:
    """The key of one query and slot. Rows that the flags make identical take the best judgment, and one class."""

    def __init__(self, rows: Iterable[KeyRow], year: int, flags: Flags) -> None:
        self._year, self._flags = year, flags
        self._merged_into: dict[Hashable, Hashable] = {}
        self._judged: dict[Hashable, tuple[str, Hashable]] = {}
        for row in rows:
            equivalence: Hashable = (row.slot, row.equivalence) if row.equivalence else object()
            judgment, first = self._judged.get(identity := self._identity(row), (row.judgment, equivalence))
            if (old := self._class(equivalence)) != (kept := self._class(first)):
                self._merged_into[old] = kept
            self._judged[identity] = min(judgment, row.judgment, key=BEST_FIRST.index), first

    def _identity(self, item: KeyRow | RunLine) -> Hashable:
        filler = item.filler.lower() if self._flags.nocase else item.filler
        if self._flags.anydoc or item.provenance is None:
            return filler
        if self._flags.ignoreoffsets or self._year < 2013:
            return filler, frozenset([item.provenance.document_id, *(id for id, _ in item.provenance.elsewhere)])
        return filler, item.provenance

    def _class(self, equivalence: Hashable) -> Hashable:
        while equivalence in self._merged_into:
            equivalence = self._merged_into[equivalence]
        return equivalence

    def _answers(self, judgment: str, single: bool) -> int:
        classes = {self._class(equivalence) for given, equivalence in self._judged.values() if given == judgment}
        return min(len(classes), 1) if single else len(classes)

    def count(self, lines: Sequence[RunLine], single: bool) -> Counts:
        responses = [line for line in lines if line.provenance]
        counted = responses[:1] if single else responses
        counts = Counts(responses=len(counted), surplus=len(responses) - len(counted))
        counts.answers, counts.kb_answers = self._answers(CORRECT, single), self._answers(REDUNDANT, single)
        found = set()
        for line in counted:
            judgment, equivalence = self._judged.get(self._identity(line), ("", None))
            if judgment in (CORRECT, REDUNDANT):
                if self._class(equivalence) in found:
                    counts.repeated += 1
                    continue
                found.add(self._class(equivalence))
            counts.correct += judgment == CORRECT
            counts.in_kb += judgment == REDUNDANT
            counts.inexact += judgment == INEXACT
            counts.ignored += judgment == IGNORED
            counts.wrong += judgment == WRONG
            counts.unassessed += not judgment
        return counts
