"""A metric against the share of training labels that was observed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure as Canvas

from ldlbench.arrays import Array
from ldlbench.metrics import RECOVERY
from ldlbench.reporting import wording
from ldlbench.reporting.comparison import Comparison
from ldlbench.reporting.document import Block, Figure, Section
from ldlbench.reporting.figures.canvas import add_legend, panels, series_style, wrapped
from ldlbench.reporting.scores import title_of

_MOST_DATASETS = 12


def observed_sections(comparisons: Sequence[Comparison]) -> Iterator[Section]:
    studies = defaultdict(list)
    for c in sorted(comparisons, key=lambda c: c.setting.observed):
        studies[c.setting._replace(observed=1.0)].append(c)
    for setting, study in studies.items():
        metrics = study[0].headline_metrics
        if not study[0].asked:
            metrics = [metrics[0], RECOVERY + metrics[0]]
        figures: list[Block] = [figure for name in metrics for figure in _figure(study, name)]
        title = f"{wording.title(setting)}: the share of labels observed"
        yield Section(f"{wording.name(setting)}-by-share", title, "", figures)


def _figure(study: list[Comparison], metric: str) -> Iterator[Figure]:
    study = [c for c in study if metric in c.every_metric]
    methods = list(dict.fromkeys(method for c in study for method in c.contenders))
    datasets = dict.fromkeys(dataset for c in study for dataset in c.datasets)
    curves = {d: np.vstack([c.means(metric, [d], methods) for c in study]) for d in datasets}
    curves = {d: means for d, means in curves.items() if (np.isfinite(means).sum(axis=0) > 1).any()}
    if curves:
        caption = f"{title_of(metric)} against the share of training labels observed."
        if len(curves) > _MOST_DATASETS:
            caption += f" The first {_MOST_DATASETS} of {len(curves)} data sets are shown."
        shown = dict(list(curves.items())[:_MOST_DATASETS])
        shares = [c.setting.observed for c in study]
        yield Figure(metric, caption, partial(_draw, shares, shown, methods, title_of(metric)))


def _draw(
    shares: list[float], curves: dict[str, Array], methods: list[str], title: str, canvas: Canvas
) -> None:
    grid = panels(canvas, len(curves), 4, 2.6 if len(curves) < 3 else 1.7)
    percent = 100 * np.array(shares)
    for axes, (dataset, means) in zip(grid, curves.items(), strict=True):
        for at, curve in enumerate(means.T):
            axes.plot(percent, curve, markersize=3.5, **series_style(at))
        axes.set(title=wrapped(dataset, 20), xlabel="Observed (%)")
        axes.locator_params(nbins=4)
        if len(shares) <= 4:
            axes.set_xticks(percent)
    canvas.supylabel(title, size=8)
    add_legend(canvas, methods)
