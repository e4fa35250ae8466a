"""Rows where a close fit to the distribution still has the wrong top label."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.figure import Figure as Canvas

from ldlbench.arrays import Array
from ldlbench.reporting.comparison import Comparison
from ldlbench.reporting.document import Figure
from ldlbench.reporting.figures.canvas import panels
from ldlbench.store import Store

_DATASETS, _ROWS = 2, 3
_MOST_TICKS = 18
_CLOSE = 0.25  # the share of rows that count as closely fitted


def example_figures(c: Comparison, store: Store) -> Iterator[Figure]:
    def kl(dataset: str, method: str) -> float:
        return c.score(dataset, method, "kl").mean

    learners = [method for method, e in c.methods.items() if not e.constant]
    fitted = {d: [m for m in learners if np.isfinite(kl(d, m))] for d in c.datasets}
    for dataset in [d for d in fitted if fitted[d]][:_DATASETS]:
        method = min(fitted[dataset], key=partial(kl, dataset))
        arrays = store.arrays(c.cells[dataset, method].result.experiment.key, 0)
        if "truth" in arrays and (rows := close_but_wrong(arrays["truth"], arrays["scores"])):
            caption = (
                f"Close fits with the wrong top label: {method}, which has the lowest KL on "
                f"{dataset}. Of the best-fitted quarter of the first fold's test rows, these lose "
                "most by the wrong choice. Triangles mark the top labels."
            )
            shown = {name: arrays[name][rows] for name in ("rows", "truth", "scores")}
            yield Figure(f"wrong-top-label-{dataset}", caption, partial(_draw, shown))


def close_but_wrong(truth: Array, predicted: Array) -> list[int]:
    distance = np.abs(truth - predicted).sum(axis=1)
    regret = truth.max(axis=1) - truth[np.arange(len(truth)), predicted.argmax(axis=1)]
    closest = distance.argsort()[: int(np.ceil(_CLOSE * len(truth)))]
    wrong = closest[regret[closest] > 0]
    return wrong[np.argsort(-regret[wrong])][:_ROWS].tolist()


def _draw(shown: dict[str, Array], canvas: Canvas) -> None:
    labels = np.arange(1, shown["truth"].shape[1] + 1)
    for at, axes in enumerate(panels(canvas, len(shown["rows"]), _ROWS, 2.0)):
        for name, title, shift, colour in (
            ("truth", "true", -0.2, "#8c959f"),
            ("scores", "predicted", 0.2, "#d55e00"),
        ):
            degrees = shown[name][at]
            axes.bar(labels + shift, degrees, 0.4, color=colour, label=None if at else title)
            top = degrees.argmax()
            axes.plot(labels[top] + shift, degrees[top] * 1.06, "v", color=colour)
        axes.set_xticks(labels[:: 1 + 2 * len(labels) // _MOST_TICKS])
        axes.set(title=f"Row {shown['rows'][at] + 1}", xlabel="Label", ylabel="Degree" * (not at))
    canvas.legend(loc="outside lower center", ncols=2)
