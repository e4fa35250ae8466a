"""One result's folds reduced to a score for each metric. Nothing unfinished is averaged."""

from dataclasses import dataclass, field
from math import isfinite, isnan, nan
from typing import Literal, TypeAlias

import numpy as np

from ldlbench.arrays import Array
from ldlbench.metrics import BOUNDS, METRICS, RECOVERY, Metric
from ldlbench.store import Result

Status: TypeAlias = Literal[
    "ok", "not applicable", "undefined", "failed", "time limit", "missing", "not run"
]

FIT, TUNE = "fit-seconds", "tune-seconds"
_TIME_LIMIT = "passed the time limit"


@dataclass(frozen=True)
class Score:
    status: Status
    mean: float = nan
    std: float = nan  # the sample standard deviation over folds
    folds: Array = field(default_factory=lambda: np.empty(0))

    @property
    def columns(self) -> dict[str, float | None]:
        """The mean and deviation as a record holds them."""
        return {k: None if isnan(v) else v for k, v in (("mean", self.mean), ("std", self.std))}


def metric_of(name: str) -> Metric:
    plain = name.removeprefix(RECOVERY)
    return METRICS.get(plain) or BOUNDS[plain]


def title_of(name: str, *, arrow: bool = True) -> str:
    metric = metric_of(name)
    return metric.title + " (recovery)" * name.startswith(RECOVERY) + f" {metric.arrow}" * arrow


def as_loss(name: str, values: Array) -> Array:
    """Turn a metric's values so that lower is better."""
    return -values if metric_of(name).higher_is_better else values


def status_of(result: Result) -> Status:
    if result.experiment.not_run:
        return "not run"
    if result.failures:
        timed_out = all(failure.reason.startswith(_TIME_LIMIT) for failure in result.failures)
        return "time limit" if timed_out else "failed"
    return "ok" if result.complete else "missing"


class Scores:
    """A result's score under any metric's name, or under FIT and TUNE."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.status = status_of(result)
        self._scores = _reduce(result) if self.status == "ok" else {}
        self._otherwise = Score("not applicable" if self.status == "ok" else self.status)

    def __getitem__(self, name: str) -> Score:
        return self._scores.get(name, self._otherwise)


def _reduce(result: Result) -> dict[str, Score]:
    folds = [
        fold.scores | {f"{step}-seconds": seconds for step, seconds in fold.seconds.items()}
        for fold in result.folds
    ]
    return averaged(folds)


def averaged(folds: list[dict[str, float]]) -> dict[str, Score]:
    names = list(dict.fromkeys(name for fold in folds for name in fold))
    values = np.array([[fold.get(name, nan) for fold in folds] for name in names], dtype=float)
    if not names:
        return {}
    with np.errstate(invalid="ignore"):
        means = values.mean(axis=1)
        stds = values.std(axis=1, ddof=1) if len(folds) > 1 else np.full(len(names), nan)
    return {
        name: Score("ok", mean, std, row) if isfinite(mean) else Score("undefined")
        for name, mean, std, row in zip(names, means.tolist(), stds.tolist(), values, strict=True)
    }
