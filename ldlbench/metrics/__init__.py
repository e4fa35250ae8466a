"""The table of metrics, and scoring a prediction by them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from ldlbench.arrays import Array, Task
from ldlbench.errors import unknown
from ldlbench.metrics import distribution as ldl
from ldlbench.metrics import multilabel as ml

RECOVERY = "recovery-"  # the prefix of scores on hidden training labels
# The LDL metrics that still mean something on a part of a distribution.
ENTRYWISE = ("euclidean", "chebyshev", "clark", "canberra", "squared-chi2")


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    task: Task
    reads: Literal["top label", "distribution", "ranking", "scores", "decisions"]
    compute: Callable[..., Array]
    higher_is_better: bool = False

    @property
    def arrow(self) -> str:
        return "↑" if self.higher_is_better else "↓"


def _by_name(*metrics: Metric) -> dict[str, Metric]:
    return {metric.name: metric for metric in metrics}


METRICS = _by_name(
    Metric("zero-one", "0/1 loss", "ldl", "top label", ldl.zero_one),
    Metric("accuracy", "Accuracy", "ldl", "top label", ldl.accuracy, True),
    Metric("error-probability", "Error probability", "ldl", "top label", ldl.error_probability),
    Metric("chebyshev", "Chebyshev", "ldl", "distribution", ldl.chebyshev),
    Metric("clark", "Clark", "ldl", "distribution", ldl.clark),
    Metric("canberra", "Canberra", "ldl", "distribution", ldl.canberra),
    Metric("kl", "KL", "ldl", "distribution", ldl.kl),
    Metric("cosine", "Cosine", "ldl", "distribution", ldl.cosine, True),
    Metric("intersection", "Intersection", "ldl", "distribution", ldl.intersection, True),
    Metric("euclidean", "Euclidean", "ldl", "distribution", ldl.euclidean),
    Metric("sorensen", "Sørensen", "ldl", "distribution", ldl.sorensen),
    Metric("squared-chi2", "Squared chi-square", "ldl", "distribution", ldl.squared_chi2),
    Metric("fidelity", "Fidelity", "ldl", "distribution", ldl.fidelity, True),
    Metric("spearman", "Spearman", "ldl", "distribution", ldl.spearman, True),
    Metric("kendall", "Kendall", "ldl", "distribution", ldl.kendall, True),
    Metric("ranking-loss", "Ranking loss", "multilabel", "ranking", ml.ranking_loss),
    Metric("auc", "AUC", "multilabel", "ranking", ml.auc, True),
    Metric("coverage", "Coverage", "multilabel", "ranking", ml.coverage),
    Metric(
        "average-precision",
        "Average precision",
        "multilabel",
        "ranking",
        ml.average_precision,
        True,
    ),
    Metric("one-error", "One-error", "multilabel", "ranking", ml.one_error),
    Metric("macro-auc", "Macro AUC", "multilabel", "scores", ml.macro_auc, True),
    Metric("hamming-loss", "Hamming loss", "multilabel", "decisions", ml.hamming_loss),
    Metric(
        "subset-accuracy", "Subset accuracy", "multilabel", "decisions", ml.subset_accuracy, True
    ),
    Metric("micro-f1", "Micro F1", "multilabel", "decisions", ml.micro_f1, True),
    Metric("macro-f1", "Macro F1", "multilabel", "decisions", ml.macro_f1, True),
    Metric("example-f1", "Example F1", "multilabel", "decisions", ml.example_f1, True),
)

# Stored beside every LDL result to show the objective mismatch; nothing is ranked by them.
BOUNDS = _by_name(
    Metric("bayes-error", "Bayes error L1*", "ldl", "top label", ldl.bayes_error),
    Metric("second-best-error", "Second-best error L2*", "ldl", "top label", ldl.second_best_error),
    Metric(
        "highest-label-bound", "Highest-label bound", "ldl", "distribution", ldl.highest_label_bound
    ),
    Metric(
        "rest-degrees-bound", "Rest-degrees bound", "ldl", "distribution", ldl.rest_degrees_bound
    ),
)

_SCORES = METRICS | BOUNDS


def find_metric(name: str) -> Metric:
    if name.lower() not in METRICS:
        raise unknown("metric", name, METRICS)
    return METRICS[name.lower()]


def applicable(task: Task, gives_distribution: bool = True) -> list[str]:
    """Return the names of all that a method's predictions can be scored by."""
    return [
        name
        for name, metric in _SCORES.items()
        if metric.task == task and (gives_distribution or metric.reads != "distribution")
    ]


def score(
    names: Iterable[str], truth: Array, scores: Array, decisions: Array | None = None
) -> dict[str, float]:
    """Return each named metric, or NaN where it is undefined.

    `scores` are distributions in LDL; `decisions` are the 0/1 multi-label predictions.
    NaN in `truth` leaves out that entry, or the row for an LDL metric that is not entrywise.
    """

    @cache
    def arguments(task: Task, reads: str, entrywise: bool) -> tuple[object, ...]:
        if task == "ldl":
            if not (missing := np.isnan(truth)).any():
                return truth, scores
            rows = ~(missing.all(axis=1) if entrywise else missing.any(axis=1))
            return np.where(missing, 0, truth)[rows], np.where(missing, 0, scores)[rows]
        if reads == "ranking":
            return (ml.Ranking(truth, scores),)
        return truth, decisions if reads == "decisions" else scores

    def mean(metric: Metric) -> float:
        values = metric.compute(*arguments(metric.task, metric.reads, metric.name in ENTRYWISE))
        return float(values.mean()) if values.size else float("nan")

    return {name: mean(_SCORES[name]) for name in names}
