"""Li and Grishman's experiments (their section 5), on any responses that have a key."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np
from scipy.stats import wilcoxon

from extraction.confidence.families import TABLE_2, family
from extraction.confidence.fitting import RECORD, Example, Table
from extraction.evaluation.election import Election, Given, Results, Row
from extraction.evaluation.folds import assign_folds, out_of_fold
from extraction.evaluation.metrics import (
    INTERVALS,
    average_precision,
    brier,
    calibration_error,
    interval_of,
    pearson,
)
from extraction.evaluation.tables import Report
from extraction.training.keys import AnswerKey
from extraction.voting import Rule

FEWEST_QUERIES = 5
INNER_FOLDS = 3
TAUS = [step / 20 for step in range(20)]
ABLATION_ROWS = 10_000  # The ablation fits hundreds of models, so above this it takes a random share of the queries.


class TooFewLabels(ValueError):
    pass


def evaluate(
    types: Mapping[str, str],
    rows: Sequence[Row],
    key: AnswerKey,
    families: Collection[str] | None = None,
    ablation: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """`types` gives each query's type. Every confidence comes from a model that never saw the response's query."""
    study = _Study(types, rows, key, families)
    confidences = out_of_fold(study.table, study.labelled, study.folds, families)
    everything = study.election.hold(confidences)
    return {
        "queries": len(types),
        "responses": int(study.labelled.sum()),
        "share_correct": float(study.correct.mean()),
        "folds": len(set(study.fold_of.values())),
        "voting": study.voting(confidences),
        "tau": [{"tau": tau} | study.at_tau(confidences, tau) for tau in TAUS],
        "intervals": study.intervals(everything),
        "ranking": study.ranking(confidences[study.labelled]),
        "pipelines": study.pipelines(),
        "features": study.ablation(progress) if ablation else None,
    }


class _Study:
    def __init__(
        self, types: Mapping[str, str], rows: Sequence[Row], key: AnswerKey, families: Collection[str] | None
    ) -> None:
        self.rows = rows = [row for row in rows if key.scored_as(row.slot)]
        self.labels = [False if row.rejected else key.label(row.query_id, row.slot, row.value) for row in rows]
        judged = {row.query_id for row, label in zip(rows, self.labels, strict=True) if label is not None}
        if len(judged) < FEWEST_QUERIES or not {True, False} <= set(self.labels):
            raise TooFewLabels(
                f"cross-validation needs correct and wrong responses, from at least {FEWEST_QUERIES} queries in all"
            )
        self.table = Table([Example(r.features, bool(y), r.query_id) for r, y in zip(rows, self.labels, strict=True)])
        self.labelled = np.array([label is not None for label in self.labels])
        self.correct = self.table.correct[self.labelled]
        self.fold_of = assign_folds(types)
        self.folds = np.array([self.fold_of[row.query_id] for row in rows])
        self.election, self.families = Election(types, rows, key), families

    def voting(self, confidences: np.ndarray) -> Report:
        """Table 3. The Wilcoxon test pairs the two systems' F-measures by query."""
        etas = {fold: self._tune_eta(fold) for fold in sorted(set(self.fold_of.values()))}
        baseline = self.election.hold(confidences, Rule.PLURALITY)
        weighted = self.election.hold(confidences, etas={query: etas[self.fold_of[query]] for query in baseline})
        pairs = zip(self.election.scores(weighted), self.election.scores(baseline), strict=True)
        gains = [gain for new, old in pairs if (gain := round(new.f1 - old.f1, 12))]
        return {
            "baseline": self.election.total(baseline).figures(),
            "weighted": self.election.total(weighted).figures(),
            "etas": list(etas.values()),
            "queries_better": sum(gain > 0 for gain in gains),
            "queries_worse": sum(gain < 0 for gain in gains),
            "wilcoxon_p": float(wilcoxon(gains).pvalue) if gains else 1.0,
        }

    def _tune_eta(self, fold: int) -> float:
        """Cross-validate again inside the other folds, so that this one has no say in its own η."""
        inner = np.where(self.folds == fold, -1, self.folds % INNER_FOLDS)
        confidences = out_of_fold(self.table, self.labelled, inner, self.families)
        others = {query: 0.0 for query, its_fold in self.fold_of.items() if its_fold != fold}
        return self.election.best_eta(self.election.hold(confidences, etas=others))

    def at_tau(self, confidences: np.ndarray, tau: float) -> Report:
        """A point of Figure 1."""
        total = self.election.total(self.election.hold(confidences, tau=tau))
        return total.figures() | {"fills": total.given}

    def intervals(self, results: Results) -> list[Report]:
        """Figure 2."""
        confidences, correct = self.election.marks(results)
        members = ((step, correct[interval_of(confidences) == step]) for step in range(INTERVALS))
        return [{"from": s / INTERVALS, "fills": len(m), "precision": float(m.mean())} for s, m in members if len(m)]

    def ranking(self, confidences: np.ndarray) -> Report:
        """Table 4."""
        count, right = len(self.correct), int(self.correct.sum())
        worst = average_precision(np.arange(count), np.arange(count) < right)
        return {
            "ranked": _quality(confidences, self.correct),
            "random": _quality(np.random.default_rng(0).random(count), self.correct),
            "worst": {"average_precision": worst},
        }

    def pipelines(self) -> list[Report]:
        """Each pipeline's distinct fills before voting, and the share of its correct ones that each other also has."""
        proposed: dict[str, set[tuple[str, str, str]]] = defaultdict(set)
        right: dict[str, set[tuple[str, str, str]]] = defaultdict(set)
        for row, label in zip(self.rows, self.labels, strict=True):
            proposed[row.pipeline].add(row[:3])
            if label:
                right[row.pipeline].add(row[:3])
        names, reports = sorted(proposed), []
        for name in names:
            results: Results = {query: [] for query in self.fold_of}
            for query, slot, value in sorted(proposed[name]):
                results[query].append(Given(slot, value, 1.0))
            total, own = self.election.total(results), right[name]
            alone = own.difference(*(right[other] for other in names if other != name))
            overlap = [len(own & right[other]) / len(own) if own else None for other in names]
            reports.append(
                {"name": name, "fills": total.given, "alone": len(alone), "overlap": overlap} | total.figures()
            )
        return reports

    def ablation(self, progress: Callable[[int, int], None]) -> Report:
        """The ranking with each family of features alone, and with it left out."""
        present = {*map(family, self.table.names), *RECORD}
        order = [*TABLE_2, *sorted(present - TABLE_2.keys())]
        used = [name for name in order if name in present and (self.families is None or name in self.families)]
        lots = dict(zip(sorted(self.fold_of), np.random.default_rng(0).random(len(self.fold_of)), strict=True))
        rows = self.labelled & (np.array([lots[row.query_id] for row in self.rows]) * len(self.correct) < ABLATION_ROWS)
        folds = np.where(rows, self.folds, -1)

        def quality(families: Collection[str]) -> Report:
            return _quality(out_of_fold(self.table, rows, folds, families)[rows], self.table.correct[rows])

        reports = []
        for done, name in enumerate(used):
            progress(done, len(used))
            reports.append({"name": name, "alone": quality({name}), "without": quality(set(used) - {name})})
        return {"responses": int(rows.sum()), "all": quality(used), "families": reports}


def _quality(confidences: np.ndarray, correct: np.ndarray) -> Report:
    return {
        "average_precision": average_precision(confidences, correct),
        "pearson": pearson(confidences, correct),
        "brier": brier(confidences, correct),
        "calibration_error": calibration_error(confidences, correct),
    }
