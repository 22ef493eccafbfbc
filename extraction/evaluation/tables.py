"""An evaluation's report as tables of text, for the terminal and the page alike."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

Report = dict[str, Any]  # What `experiments.evaluate` returns: plain data, fit for JSON.

_ANSWERS = {"Precision": "precision", "Recall": "recall", "F-measure": "f1"}
_QUALITY = {
    "Average precision": "average_precision",
    "Pearson’s r": "pearson",
    "Brier score": "brier",
    "Calibration error": "calibration_error",
}


class TextTable(NamedTuple):
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        lines = [self.header, *self.rows]
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        body = ("  ".join([line[0].ljust(first), *map(str.rjust, line[1:], widths)]) for line in lines)
        return "\n".join([self.title, *body, self.note])


def summary(report: Report) -> str:
    return (
        f"{report['folds']}-fold cross-validation by query: {report['queries']:,} queries and "
        f"{report['responses']:,} labelled responses, of which {report['share_correct']:.1%} are correct."
    )


def tables(report: Report) -> dict[str, TextTable]:
    voting, pipelines = report["voting"], report["pipelines"]
    rankings = {"Ranked": "ranked", "Random": "random", "Worst": "worst"}
    found = {
        "voting": _table(
            "Plurality against weighted voting (Table 3)",
            f"τ is 0, and η, tuned inside the training folds, runs from {min(voting['etas']):.2f} to "
            f"{max(voting['etas']):.2f}. Weighted voting is better on {voting['queries_better']:,} queries and worse "
            f"on {voting['queries_worse']:,}; Wilcoxon signed-rank p = {voting['wilcoxon_p']:.2g}.",
            ["Voting", *_ANSWERS],
            ([name.title(), *map(voting[name].get, _ANSWERS.values())] for name in ("baseline", "weighted")),
        ),
        "ranking": _table(
            "Quality of the confidences (Table 4)",
            "Over responses. The share that is correct moves these, so read the ranked row against the random one.",
            ["Ranking", *_QUALITY],
            ([label, *map(report["ranking"][name].get, _QUALITY.values())] for label, name in rankings.items()),
        ),
        "tau": _table(
            "Raising τ (Figure 1)",
            "Responses below τ do not vote. η is 0.",
            ["τ", "Fills", *_ANSWERS],
            ([f"{row['tau']:.2f}", row["fills"], *map(row.get, _ANSWERS.values())] for row in report["tau"]),
        ),
        "intervals": _table(
            "Precision by confidence interval (Figure 2)",
            "Fills chosen with τ and η at 0.",
            ["Confidence", "Fills", "Precision"],
            ([f"{r['from']:.1f}–{r['from'] + 0.1:.1f}", r["fills"], r["precision"]] for r in report["intervals"]),
        ),
        "pipelines": _table(
            "Pipelines",
            "Each one’s distinct fills, before voting.",
            ["Pipeline", "Fills", *_ANSWERS, "Correct, found by no other"],
            ([row["name"], row["fills"], *map(row.get, _ANSWERS.values()), row["alone"]] for row in pipelines),
        ),
        "overlap": _table(
            "Overlap of pipelines",
            "The share of each row’s correct fills that the numbered pipeline also found.",
            ["Pipeline", *(str(number + 1) for number in range(len(pipelines)))],
            ([f"{number + 1}. {row['name']}", *row["overlap"]] for number, row in enumerate(pipelines)),
        ),
    }
    return found | ({"features": _features(report["features"])} if report["features"] else {})


def _features(ablation: Report) -> TextTable:
    measures, everything = ("average_precision", "pearson"), ablation["all"]
    return _table(
        "Each feature alone and left out",
        f"With all of them, on {ablation['responses']:,} responses, average precision (AP) is "
        f"{_cell(everything['average_precision'])} and r is {_cell(everything['pearson'])}.",
        ["Feature", "AP alone", "r alone", "AP without", "r without"],
        ([r["name"], *map(r["alone"].get, measures), *map(r["without"].get, measures)] for r in ablation["families"]),
    )


def _table(title: str, note: str, header: list[str], rows: Iterable[Sequence[Any]]) -> TextTable:
    return TextTable(title, note, header, [list(map(_cell, row)) for row in rows])


def _cell(value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return value or "–"
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
