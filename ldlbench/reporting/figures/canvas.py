"""The look that all figures share, and turning one into a file's bytes."""

import io
import textwrap
from collections.abc import Sequence
from math import ceil
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ldlbench.reporting.document import Figure, one_line

WIDTH = 7.0  # inches: the text of a page
INK = "#1c2128"

_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 4.5,
    "axes.formatter.useoffset": False,
    "text.parse_math": False,  # a name with dollar signs is text
    "text.usetex": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "ldlbench",
}
# Without dates, the same results give the same bytes.
_METADATA: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK)
_MARKERS = "osD^vPX<>*"


def image(figure: Figure, suffix: str) -> bytes:
    buffer = io.BytesIO()
    with mpl.rc_context(_STYLE):
        draw(figure).savefig(buffer, format=suffix, dpi=200, metadata=_METADATA[suffix])
    return buffer.getvalue()


def draw(figure: Figure) -> Canvas:
    with mpl.rc_context(_STYLE):
        canvas = Canvas(layout="constrained")
        figure.draw(canvas)
    return canvas


def series_style(number: int) -> dict[str, Any]:
    """Return one of 70 pairs of a colour and a marker."""
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}


def wrapped(name: str, width: int = 28) -> str:
    return textwrap.fill(one_line(name), width, break_on_hyphens=False)


def panels(canvas: Canvas, count: int, across: int, height: float) -> list[Axes]:
    rows = ceil(count / across)
    columns = ceil(count / rows)
    canvas.set_size_inches(WIDTH, rows * height + 0.3)
    grid = canvas.add_gridspec(rows, columns)
    return [canvas.add_subplot(grid[divmod(at, columns)]) for at in range(count)]


def add_legend(canvas: Canvas, names: Sequence[str], *, lines: bool = True) -> None:
    """Name the series below the panels, growing the figure to make room."""
    labels = [wrapped(name, 40) for name in names]
    longest = max(len(line) for label in labels for line in label.split("\n"))
    columns = max(1, min(len(names), int(WIDTH / (0.6 + 0.075 * longest))))
    handles = [
        Line2D([], [], linestyle="-" if lines else "", **series_style(at))
        for at in range(len(names))
    ]
    legend = canvas.legend(handles, ["-"] * len(names), loc="outside lower center", ncols=columns)
    # Set afterwards, as some versions of matplotlib drop labels with a leading underscore.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    depth = ceil(len(names) / columns) * (1 + max(label.count("\n") for label in labels))
    canvas.set_figheight(canvas.get_figheight() + 0.17 * depth + 0.1)


def scale_x(axes: Axes, values: Sequence[float]) -> None:
    """Use a log scale for positive values that span orders of magnitude."""
    if min(values) > 0 and max(values) > 100 * min(values):
        axes.set_xscale("log")
        _plain_ticks(axes.xaxis, LogLocator(numticks=6))
    else:
        _plain_ticks(axes.xaxis, MaxNLocator(5))


def _plain_ticks(axis: Axis, locator: LogLocator | MaxNLocator) -> None:
    axis.set_major_locator(locator)
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())
