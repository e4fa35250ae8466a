"""The critical-difference diagram."""

from functools import partial

from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from ldlbench.reporting.document import Figure
from ldlbench.reporting.figures.canvas import INK, WIDTH, wrapped
from ldlbench.reporting.scores import title_of
from ldlbench.reporting.statistics import ALPHA, Ranking

_BAR = "#0072b2"


def difference_figure(metric: str, ranking: Ranking) -> Figure:
    caption = (
        f"Critical-difference diagram for {title_of(metric)} over {len(ranking.datasets)} data "
        "sets. Methods with dots on one numbered bar do not differ significantly; all other pairs "
        f"do (Wilcoxon signed-rank tests with Holm's correction over all pairs, at {ALPHA})."
    )
    if not ranking.can_find_a_difference:
        caption += " These are too few data sets for any pair to differ."
    return Figure(f"{metric}-critical-difference", caption, partial(_draw, ranking))


def _draw(ranking: Ranking, canvas: Canvas) -> None:
    ranks, count = ranking.mean_ranks, len(ranking.methods)
    labels = {method: wrapped(f"{method} ({rank:.2f})") for method, rank in ranks.items()}
    step = 1 + 0.75 * max(label.count("\n") for label in labels.values())
    first_label = 0.7 * len(ranking.groups) + 1.2
    half = (count + 1) // 2
    depth = first_label + step * (half - 0.4)
    canvas.set_size_inches(WIDTH, 0.55 + 0.17 * depth)
    axes = canvas.add_subplot(xlim=(1, count), ylim=(depth, 0), yticks=[])
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.xaxis.tick_top()
    axes.xaxis.set_major_locator(MaxNLocator(13, integer=True))
    axes.set_title("Mean rank (1 is best)")

    margin = 0.06 * (count - 1)
    for at, (method, rank) in enumerate(ranks.items()):
        left = at < half
        x = 1 - margin if left else count + margin
        y = first_label + step * (at if left else count - 1 - at)
        axes.plot([rank, rank, x], [0, y, y], color="#8c959f", linewidth=0.6, clip_on=False)
        text = f"{labels[method]} " if left else f" {labels[method]}"
        axes.text(x, y, text, ha="right" if left else "left", va="center", color=INK)
    for number, group in enumerate(ranking.groups, 1):
        xs, y = [ranks[method] for method in group], 0.7 * number
        axes.plot(xs, [y] * len(xs), "o-", color=_BAR, lw=1.6, ms=3.6, mfc="white", clip_on=False)
        axes.text(1 - margin, y, f"{number} ", ha="right", va="center", color=_BAR, size=6.5)
