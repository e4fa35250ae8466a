"""Every method as a point: quality against time, and distribution error against 0/1 loss."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.figure import Figure as Canvas

from ldlbench.arrays import Array
from ldlbench.reporting.comparison import Comparison
from ldlbench.reporting.document import Figure
from ldlbench.reporting.figures.canvas import add_legend, panels, scale_x, series_style
from ldlbench.reporting.ranks import left_out
from ldlbench.reporting.scores import FIT, TUNE, title_of
from ldlbench.reporting.wording import count


def time_figure(c: Comparison) -> Iterator[Figure]:
    metric = c.headline_metrics[0]
    datasets, methods = c.complete_block(metric, FIT)
    if methods:
        fit, tune, quality = (c.means(name, datasets, methods) for name in (FIT, TUNE, metric))
        xs = {
            "Seconds a fold to fit": fit,
            "Seconds a fold to tune and fit": fit + np.nan_to_num(tune),
        }
        caption = _caption(c, f"{title_of(metric)} against time", datasets, methods)
        yield Figure("time", caption, partial(_draw, methods, xs, title_of(metric), quality))


def mismatch_figure(c: Comparison) -> Iterator[Figure]:
    errors = ("kl", "chebyshev")
    datasets, methods = c.complete_block("zero-one", *errors)
    if methods:
        xs = {title_of(name): c.means(name, datasets, methods) for name in errors}
        loss = c.means("zero-one", datasets, methods)
        caption = _caption(c, "Distribution error against 0/1 loss", datasets, methods)
        yield Figure("mismatch", caption, partial(_draw, methods, xs, title_of("zero-one"), loss))


def _caption(c: Comparison, subject: str, datasets: list[str], methods: list[str]) -> str:
    where = f"as means over {count(len(datasets), 'data set')}"
    where = f"on {datasets[0]}" if len(datasets) == 1 else where
    return " ".join([f"{subject}, {where}.", *left_out(c, datasets, methods, "figure")])


def _draw(methods: list[str], xs: dict[str, Array], title: str, ys: Array, canvas: Canvas) -> None:
    for axes, (label, values) in zip(panels(canvas, len(xs), 2, 2.6), xs.items(), strict=True):
        means = values.mean(axis=0)
        for at, point in enumerate(zip(means, ys.mean(axis=0), strict=True)):
            axes.plot(*point, linestyle="", alpha=0.85, markersize=5.5, **series_style(at))
        scale_x(axes, means.tolist())
        axes.set(xlabel=label, ylabel=title)
    add_legend(canvas, methods, lines=False)
