"""The few lines that end a run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ldlbench.reporting import provenance, ranks, tables, wording
from ldlbench.reporting.comparison import MANY_METHODS, Comparison, compare
from ldlbench.reporting.document import Block, Cell, Note, Section, Table
from ldlbench.reporting.outline import FEW_DATASETS
from ldlbench.reporting.scores import as_loss, title_of
from ldlbench.reporting.statistics import denoised
from ldlbench.store import Result


def digest(results: Sequence[Result]) -> list[Section]:
    constants = [result for result in results if result.experiment.constant]
    return [
        Section("", wording.title(c.setting), provenance.tuning(c), [*_blocks(c)])
        for c in compare(results, constants=constants)
    ]


def _blocks(c: Comparison) -> Iterator[Block]:
    if len(c.datasets) <= FEW_DATASETS and len(c.methods) <= MANY_METHODS:
        yield from (tables.dataset_table(c, dataset, c.headline_metrics) for dataset in c.datasets)
        return
    if c.complete_block(c.headline_metrics[0])[1]:
        yield _averages(c)
    if unfinished := sum(cell.status != "ok" for cell in c.cells.values()):
        yield Note(f"Unfinished: {unfinished} of {len(c.cells)} results; see `ldlbench report`.")


def _averages(c: Comparison) -> Table:
    datasets, methods = c.complete_block(c.headline_metrics[0])
    columns = []
    for metric in c.headline_metrics:
        means = c.means(metric, datasets, methods).mean(axis=0)
        losses, places = denoised(as_loss(metric, means)), tables.decimals_for(means)
        cells = [tables.DASH if np.isnan(m) else Cell(f"{m:.{places}f}") for m in means]
        is_best = (losses == np.fmin.reduce(losses)).tolist()
        columns.append([replace(cell, best=b) for cell, b in zip(cells, is_best, strict=True)])
    ranking = c.ranking(c.headline_metrics[0])
    columns.append([ranks.rank_cell(ranking, method) for method in methods])
    titles = [title_of(metric) for metric in c.headline_metrics]
    return Table(
        name="",
        title=f"Means over {wording.count(len(datasets), 'data set')}",
        caption="",
        header=["Method", *titles, f"Mean rank by {c.headline_metrics[0]}"],
        rows=list(zip(map(Cell, methods), *columns, strict=True)),
        notes=ranks.left_out(c, datasets, methods, "means"),
    )
