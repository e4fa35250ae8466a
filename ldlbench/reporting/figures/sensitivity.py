"""How a score depends on parameters: on test rows for sweeps, and as tuning saw it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from math import isfinite, nan

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from ldlbench.reporting.comparison import Comparison
from ldlbench.reporting.document import Figure
from ldlbench.reporting.figures.canvas import add_legend, panels, scale_x, series_style, wrapped
from ldlbench.reporting.scores import metric_of, title_of
from ldlbench.reporting.sweeps import Position, slices
from ldlbench.reporting.wording import count
from ldlbench.store import Fold

Surface = dict[Position, float]  # a score at each setting of one or two parameters

_MOST_MAPS = 6
_MOST_SEARCHES, _MOST_STAGES = 2, 4


def sweep_figures(c: Comparison) -> Iterator[Figure]:
    for sweep in c.sweeps:
        for metric in c.headline_metrics if c.asked else c.headline_metrics[:1]:
            surfaces = {
                d: {at: c.score(d, method, metric).mean for at, method in sweep.variants.items()}
                for d in c.datasets
            }
            surfaces = {d: s for d, s in surfaces.items() if any(map(isfinite, s.values()))}
            if surfaces:
                subject = f"{title_of(metric)} of {sweep.method} on test rows"
                name = f"sensitivity-{sweep.method}-{metric}"
                yield _figure(name, subject, metric, sweep.parameters, surfaces)


def search_figures(c: Comparison) -> Iterator[Figure]:
    """Draw the inner scores of the control and of the first tuned methods."""
    tuned = [method for method in c.contenders if c.methods[method].select_by]
    for method in sorted(tuned, key=lambda method: method != c.control)[:_MOST_SEARCHES]:
        metric = c.methods[method].select_by
        found: dict[tuple[str, ...], dict[str, Surface]] = defaultdict(dict)
        for dataset in c.datasets:
            cell = c.cells.get((dataset, method))
            if cell and cell.status == "ok" and cell.result.experiment.select_by == metric:
                for parameters, surface in inner_surfaces(cell.result.folds).items():
                    found[parameters][dataset] = surface
        subject = (
            f"{title_of(metric)} of {method} in the inner cross-validation that tuned it "
            "(training rows only, mean over the outer folds)"
        )
        for parameters, surfaces in list(found.items())[:_MOST_STAGES]:
            yield _figure(f"tuning-{method}", subject, metric, parameters, surfaces, most_maps=3)


def inner_surfaces(folds: list[Fold]) -> dict[tuple[str, ...], Surface]:
    """Average each stage of a search over the folds, at the settings that all of them tried."""
    scores: dict[tuple[str, ...], dict[Position, list[float]]] = defaultdict(dict)
    for fold in folds:
        settings = [entry["params"] for entry in fold.inner_scores]
        # A stage that returns to a parameter makes a grid two values wide by accident.
        stages = slices(settings, fold.params, side=3) if settings else {}
        for parameters, members in stages.items():
            for position, at in members.items():
                scores[parameters].setdefault(position, []).append(fold.inner_scores[at]["score"])
    surfaces = {
        parameters: {
            position: float(np.mean(np.array(values, dtype=float)))
            for position, values in tried.items()
            if len(values) == len(folds)
        }
        for parameters, tried in scores.items()
    }
    return {key: found for key, found in surfaces.items() if any(map(isfinite, found.values()))}


def _figure(
    name: str,
    subject: str,
    metric: str,
    parameters: tuple[str, ...],
    surfaces: dict[str, Surface],
    most_maps: int = _MOST_MAPS,
) -> Figure:
    caption = f"{subject}, against {' and '.join(parameters)}."
    draw = _draw_curves
    if len(parameters) == 2:
        draw = _draw_maps
        caption += " Brighter is better, and a star marks the best setting."
        if len(surfaces) > most_maps:
            caption += f" The first {most_maps} of {count(len(surfaces), 'data set')} are shown."
            surfaces = dict(list(surfaces.items())[:most_maps])
    name = "-".join([name, *parameters])
    return Figure(name, caption, partial(draw, metric, parameters, surfaces))


def _draw_curves(
    metric: str, parameters: tuple[str, ...], surfaces: dict[str, Surface], canvas: Canvas
) -> None:
    (axes,) = panels(canvas, 1, 1, 2.6)
    values = sorted({value for surface in surfaces.values() for (value,) in surface})
    # A log scale has no place for 0, so such values are spaced evenly.
    even = values[0] <= 0
    places = dict(zip(values, range(len(values)) if even else values, strict=True))
    for at, surface in enumerate(surfaces.values()):
        points = [(places[value], score) for (value,), score in sorted(surface.items())]
        axes.plot(*zip(*points, strict=True), **series_style(at))
    if even:
        axes.set_xticks(*_ticks(values))
    else:
        scale_x(axes, values)
    axes.set(xlabel=parameters[0], ylabel=title_of(metric))
    add_legend(canvas, list(surfaces))


def _draw_maps(
    metric: str, parameters: tuple[str, ...], surfaces: dict[str, Surface], canvas: Canvas
) -> None:
    grid = panels(canvas, len(surfaces), 3, 3.0 if len(surfaces) == 1 else 2.1)
    for axes, (dataset, surface) in zip(grid, surfaces.items(), strict=True):
        _draw_map(axes, surface, metric_of(metric).higher_is_better)
        axes.set(title=wrapped(dataset, 24), ylabel=parameters[0], xlabel=parameters[1])
    canvas.suptitle(title_of(metric), size=8.5)


def _draw_map(axes: Axes, surface: Surface, higher_is_better: bool) -> None:
    rows, columns = (sorted(set(values)) for values in zip(*surface, strict=True))
    scores = np.array([[surface.get((row, column), nan) for column in columns] for row in rows])
    colours = "viridis" if higher_is_better else "viridis_r"
    mesh = axes.pcolormesh(range(len(columns)), range(len(rows)), scores, cmap=colours)
    row, column = divmod(np.nanargmax(scores if higher_is_better else -scores), len(columns))
    axes.plot(column, row, "*", color="white", markeredgecolor="black", markersize=8)
    axes.set_xticks(*_ticks(columns), rotation=90, size=6.5)
    axes.set_yticks(*_ticks(rows), size=6.5)
    axes.figure.colorbar(mesh, ax=axes).ax.tick_params(labelsize=6.5)


def _ticks(values: list[float]) -> tuple[range, list[str]]:
    places = range(0, len(values), 1 + len(values) // 12)
    return places, [
        str(values[at]) if isinstance(values[at], bool) else f"{values[at]:g}" for at in places
    ]
