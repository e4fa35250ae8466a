"""The few lines that end a run."""

from collections.abc import Iterator, Sequence
from math import isnan

from ldlbench.reporting import provenance, ranks, tables, wording
from ldlbench.reporting.comparison import MANY_METHODS, Comparison, compare
from ldlbench.reporting.document import Block, Cell, Note, Section, Table
from ldlbench.reporting.outline import FEW_DATASETS
from ldlbench.reporting.scores import title_of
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
    columns = [_mean_cells(c, metric, datasets, methods) for metric in c.headline_metrics]
    flagged = any(cell.marks for column in columns for cell in column)
    ranking = c.ranking(c.headline_metrics[0])
    columns.append([ranks.rank_cell(ranking, method) for method in methods])
    titles = [title_of(metric) for metric in c.headline_metrics]
    return Table(
        name="",
        title=f"Means over {wording.count(len(datasets), 'data set')}",
        caption=tables.BELOW_CONSTANT_LEGEND * flagged,
        header=["Method", *titles, f"Mean rank by {c.headline_metrics[0]}"],
        rows=list(zip(map(Cell, methods), *columns, strict=True)),
        notes=ranks.left_out(c, datasets, methods, "means"),
    )


def _mean_cells(c: Comparison, metric: str, datasets: list[str], methods: list[str]) -> list[Cell]:
    means = dict(zip(methods, c.means(metric, datasets, methods).mean(axis=0), strict=True))
    scored = {method: mean for method, mean in means.items() if not isnan(mean)}
    constants = [mean for method, mean in scored.items() if c.methods[method].constant]
    standing, places = c.standing_of(metric, scored, constants), tables.decimals_for(means.values())
    return [
        tables.marked(Cell(f"{mean:.{places}f}"), standing, m) if m in scored else tables.DASH
        for m, mean in means.items()
    ]
