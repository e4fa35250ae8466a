"""Figures. Importing this package imports matplotlib."""

from collections.abc import Iterator

from ldlbench.reporting.comparison import Comparison
from ldlbench.reporting.document import Figure, Note
from ldlbench.reporting.figures.correlations import correlation_figures
from ldlbench.reporting.figures.examples import example_figures
from ldlbench.reporting.figures.sensitivity import search_figures, sweep_figures
from ldlbench.reporting.figures.tradeoffs import mismatch_figure, time_figure
from ldlbench.store import DamagedFile, Store


def figures_for(c: Comparison, store: Store, *, in_depth: bool) -> Iterator[Figure | Note]:
    """`in_depth` adds the figures of single fits and of tuning."""
    yield from time_figure(c)
    if c.setting.task == "ldl":
        yield from mismatch_figure(c)
    yield from sweep_figures(c)
    if not in_depth:
        return
    yield from search_figures(c)
    from_predictions = example_figures if c.setting.task == "ldl" else correlation_figures
    try:
        yield from from_predictions(c, store)
    except DamagedFile as error:
        yield Note(f"A figure is left out: {error}. Repeat the run to repair it.")
