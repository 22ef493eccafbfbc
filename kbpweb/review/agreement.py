"""How often reviewers who could not see each other's verdicts agree."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations

from django.db.models import Count

from kbpweb.corpus.models import Collection
from kbpweb.review.models import Judgment
from kbpweb.runs.models import IS_CORRECT


@dataclass(frozen=True)
class Agreement:
    """Counts of pairs of verdicts, by whether the first and the second said correct."""

    table: Counter[tuple[bool, bool]]

    @property
    def pairs(self) -> int:
        return self.table.total()

    @property
    def percent(self) -> float:
        return 100 * (self.table[True, True] + self.table[False, False]) / self.pairs

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa, which is undefined when both always give the same one verdict."""
        first = (self.table[True, True] + self.table[True, False]) / self.pairs
        second = (self.table[True, True] + self.table[False, True]) / self.pairs
        chance = first * second + (1 - first) * (1 - second)
        return None if chance == 1 else (self.percent / 100 - chance) / (1 - chance)


def agreements(collection: Collection) -> dict[tuple[str, str], Agreement]:
    """Compare each pair of authors on the fills that both judged blind. Unsure is no opinion."""
    blind = Judgment.objects.standing().on_fills().filter(collection=collection, blind=True, verdict__in=IS_CORRECT)
    shared = blind.values("fill").annotate(count=Count("pk")).filter(count__gt=1).values("fill")
    opinions: dict[int, dict[str, bool]] = defaultdict(dict)
    for judgment in blind.filter(fill__in=shared).select_related("reviewer").order_by("pk"):
        opinions[judgment.fill_id][judgment.author] = IS_CORRECT[judgment.verdict]
    tables: dict[tuple[str, str], Counter[tuple[bool, bool]]] = defaultdict(Counter)
    for by_author in opinions.values():
        for first, second in combinations(sorted(by_author), 2):
            tables[first, second][by_author[first], by_author[second]] += 1
    return {authors: Agreement(tables[authors]) for authors in sorted(tables)}
