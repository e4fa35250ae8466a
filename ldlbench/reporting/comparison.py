"""Results that may share a table: one task, protocol, seed and observed share."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import nan
from typing import Literal, NamedTuple

import numpy as np

from ldlbench.arrays import Array, Task
from ldlbench.metrics import METRICS, RECOVERY
from ldlbench.reporting.scores import Score, Scores, as_loss
from ldlbench.reporting.statistics import ALPHA, Ranking, denoised, t_test
from ldlbench.reporting.sweeps import Sweep, find_sweeps
from ldlbench.store import Experiment, Result

MANY_METHODS = 30

_DEFAULT_METRICS = {
    "ldl": "accuracy error-probability chebyshev clark canberra kl cosine intersection",
    "multilabel": "ranking-loss auc coverage average-precision hamming-loss micro-f1",
}
_HEADLINE_METRICS = {
    "ldl": ["accuracy", "error-probability", "kl"],
    "multilabel": ["ranking-loss", "average-precision", "micro-f1"],
}


class Setting(NamedTuple):
    task: Task
    protocol: str
    seed: int
    observed: float


class Verdict(NamedTuple):
    """How a method fares against the control on one data set."""

    outcome: Literal["better", "tie", "worse"]
    p_value: float


@dataclass(frozen=True)
class Standing:
    """How the methods compare by one metric."""

    best: set[str]
    beats_constants: dict[str, bool]
    verdicts: dict[str, Verdict] = field(default_factory=dict)


class Comparison:
    def __init__(
        self,
        results: Sequence[Result],
        constants: Iterable[Result],
        asked: Sequence[str],
        control: Collection[tuple[str, str]],
        corrected: bool,
    ) -> None:
        self.setting = _setting(results[0].experiment)
        self.asked = [name for name in asked if name != "all"]
        self.all_metrics = "all" in asked
        self.corrected = corrected
        names = _names([result.experiment for result in results])
        self.cells = {
            (r.experiment.dataset, names[r.experiment.algo, r.experiment.variant]): Scores(r)
            for r in results
        }
        self.datasets = list(dict.fromkeys(dataset for dataset, _ in self.cells))
        # One experiment stands for each method: one that ran, as only those know their tuning.
        methods: dict[str, Experiment] = {}
        for (_, method), cell in self.cells.items():
            if method not in methods or methods[method].not_run:
                methods[method] = cell.result.experiment
        self.methods = dict(sorted(methods.items(), key=lambda item: item[1].constant))
        self.control = next((names[key] for key in control if key in names), None)
        self._constants = defaultdict(list)
        for result in constants:
            if _setting(result.experiment) == self.setting:
                self._constants[result.experiment.dataset].append(Scores(result))
        self._standings: dict[tuple[str, str], Standing] = {}
        self._rankings: dict[str, Ranking] = {}

    def score(self, dataset: str, method: str, metric: str) -> Score:
        cell = self.cells.get((dataset, method))
        return cell[metric] if cell else Score("not run")

    def means(self, metric: str, datasets: Iterable[str], methods: Iterable[str]) -> Array:
        """Return data sets × methods, with NaN where there is no score."""
        return np.array([[self.score(d, m, metric).mean for m in methods] for d in datasets])

    @cached_property
    def every_metric(self) -> list[str]:
        own = [name for name, metric in METRICS.items() if metric.task == self.setting.task]
        return self._with_recovery(own)

    @cached_property
    def metrics(self) -> list[str]:
        if self.all_metrics:
            return self.every_metric
        if self.asked:
            return [name for name in dict.fromkeys(self.asked) if name in self.every_metric]
        return self._with_recovery(_DEFAULT_METRICS[self.setting.task].split())

    @property
    def headline_metrics(self) -> list[str]:
        """The few metrics that summaries and figures use."""
        return self.metrics if self.asked else _HEADLINE_METRICS[self.setting.task]

    def _with_recovery(self, names: list[str]) -> list[str]:
        return names + [RECOVERY + name for name in names if self.setting.observed < 1]

    @cached_property
    def sweeps(self) -> list[Sweep]:
        return find_sweeps(self.methods)

    @cached_property
    def contenders(self) -> list[str]:
        """The methods to rank. The points of a large sweep would drown out the rest."""
        if len(self.methods) <= MANY_METHODS:
            return list(self.methods)
        swept = {name for sweep in self.sweeps for name in sweep.variants.values()}
        return [name for name in self.methods if name not in swept or name == self.control]

    def standing(self, dataset: str, metric: str) -> Standing:
        if (dataset, metric) not in self._standings:
            self._standings[dataset, metric] = self._stand(dataset, metric)
        return self._standings[dataset, metric]

    def _stand(self, dataset: str, metric: str) -> Standing:
        methods = [m for m in self.methods if self.score(dataset, m, metric).status == "ok"]
        means = {method: self.score(dataset, method, metric).mean for method in methods}
        constants = [cell[metric].mean for cell in self._constants[dataset]]
        standing = self.standing_of(metric, means, constants)
        return replace(standing, verdicts=self._verdicts(dataset, metric, methods))

    def standing_of(self, metric: str, means: dict[str, float], constants: list[float]) -> Standing:
        """Compare methods by their means, with each other and with those of the constants."""
        losses = denoised(as_loss(metric, np.array(list(means.values()))))
        floor = np.fmin.reduce(denoised(as_loss(metric, np.array([nan, *constants]))))
        lowest = losses.min() if len(means) > 1 else nan
        return Standing(
            best={method for method, loss in zip(means, losses, strict=True) if loss == lowest},
            beats_constants={
                method: bool(loss < floor)
                for method, loss in zip(means, losses, strict=True)
                if not (np.isnan(floor) or self.methods[method].constant)
            },
        )

    def _verdicts(self, dataset: str, metric: str, methods: list[str]) -> dict[str, Verdict]:
        if self.control is None or self.control not in methods:
            return {}
        sizes = self._fold_sizes(dataset, self.control)
        others = [m for m in methods if m != self.control and self._fold_sizes(dataset, m) == sizes]
        # Repeats of one split share their test rows, so they are one measurement.
        if len(sizes) < 2 or not others or self.setting.protocol.startswith("split"):
            return {}
        train, test = np.sum(sizes, axis=0)
        folds = np.array([self.score(dataset, method, metric).folds for method in others])
        excess = as_loss(metric, folds - self.score(dataset, self.control, metric).folds)
        p_values = t_test(excess, test / train if self.corrected else 0.0).tolist()
        return {
            method: Verdict("tie" if p >= ALPHA else "worse" if mean > 0 else "better", p)
            for method, p, mean in zip(others, p_values, excess.mean(axis=1), strict=True)
        }

    def _fold_sizes(self, dataset: str, method: str) -> list[tuple[int, int]]:
        return [(f.train_rows, f.test_rows) for f in self.cells[dataset, method].result.folds]

    def complete_block(self, *metrics: str) -> tuple[list[str], list[str]]:
        """Return data sets and methods with a score in every cell.

        A gap costs its data set, unless that would leave fewer than half of them: then it
        costs its method.
        """
        finished = {
            method: {
                dataset
                for dataset in self.datasets
                if all(self.score(dataset, method, name).status == "ok" for name in metrics)
            }
            for method in self.contenders
        }
        order = sorted(finished, key=lambda m: (-len(finished[m]), m != self.control))
        learners = [method for method in order if not self.methods[method].constant]
        widest = next((finished[m] for m in learners + order if finished[m]), set())
        datasets, methods = widest, set()
        for method in order:
            shared = datasets & finished[method]
            if shared and 2 * len(shared) >= len(widest):
                datasets = shared
                methods.add(method)
        return [d for d in self.datasets if d in datasets], [m for m in finished if m in methods]

    def ranking(self, metric: str) -> Ranking | None:
        """Return None where fewer than two methods can be compared."""
        if metric not in self._rankings:
            datasets, methods = self.complete_block(metric)
            losses = as_loss(metric, self.means(metric, datasets, methods))
            self._rankings[metric] = Ranking(datasets, methods, losses)
        return self._rankings[metric] if len(self._rankings[metric].methods) > 1 else None


def compare(
    results: Iterable[Result],
    *,
    constants: Sequence[Result],
    metrics: Sequence[str] = (),
    control: Collection[tuple[str, str]] = (),
    corrected: bool = True,
) -> list[Comparison]:
    """Group results by setting, leaving out the settings that have none of `metrics`."""
    groups = defaultdict(list)
    for result in results:
        groups[_setting(result.experiment)].append(result)
    comparisons = (
        Comparison(groups[setting], constants, metrics, control, corrected)
        for setting in sorted(groups, key=lambda s: (s.task, s.protocol, s.seed, -s.observed))
    )
    return [comparison for comparison in comparisons if comparison.metrics]


def _setting(e: Experiment) -> Setting:
    return Setting(e.task, e.protocol, e.seed, e.observed)


def _names(experiments: list[Experiment]) -> dict[tuple[str, str], str]:
    """Name each (method, variant), spelling it out where two would go by one name."""
    labelled_last = sorted(experiments, key=lambda e: bool(e.label))
    methods = {(e.algo, e.variant): e for e in labelled_last}
    uses = Counter(e.name for e in methods.values())
    return {
        key: e.name if uses[e.name] == 1 else f"{e.name} ({e.spelled_out})"
        for key, e in methods.items()
    }
