"""The papers' own figures, and tables that set them beside ours."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from ldlbench.reporting.comparison import Comparison
from ldlbench.reporting.document import Cell, Table
from ldlbench.reporting.published.sources import SOURCES
from ldlbench.reporting.scores import title_of
from ldlbench.reporting.tables import decimals_for, number_cell

_TEXT_COLUMNS = ("source", "protocol", "dataset", "method", "metric", "mean", "std")


@dataclass(frozen=True)
class Printed:
    """One figure of a paper. The mean and its deviation keep the digits that were printed."""

    source: str
    protocol: str
    dataset: str
    method: str
    metric: str
    observed: float
    mean: str
    std: str


@cache
def _all_printed() -> list[Printed]:
    tables = sorted(files(__name__).iterdir(), key=lambda file: file.name)
    return [
        Printed(
            **{column: row[column] for column in _TEXT_COLUMNS},
            observed=float(row.get("observed", 1)),
        )
        for table in tables
        if table.name.endswith(".csv")
        for row in csv.DictReader(table.read_text(encoding="utf-8").splitlines())
    ]


def printed_for(c: Comparison, metrics: list[str], *, only_ours: bool) -> list[Printed]:
    """Return the figures for a comparison's catalogued data sets and observed share."""
    experiments = [cell.result.experiment for cell in c.cells.values()]
    datasets = {e.dataset for e in experiments if not e.dataset_source}
    algos = {e.algo for e in experiments if not e.algo_source}
    # The papers print 0/1 loss, where our tables lead with accuracy.
    wanted = {*metrics, "zero-one"} if "accuracy" in metrics else set(metrics)
    return [
        figure
        for figure in _all_printed()
        if figure.dataset in datasets
        and figure.metric in wanted
        and figure.observed == c.setting.observed
        and (figure.method in algos or not only_ours)
    ]


def published_tables(c: Comparison, *, only_ours: bool) -> Iterator[Table]:
    groups = defaultdict(list)
    for figure in printed_for(c, c.metrics, only_ours=only_ours):
        groups[figure.source, figure.metric].append(figure)
    for (source, metric), figures in groups.items():
        yield _table(c, source, metric, figures)


def _table(c: Comparison, key: str, metric: str, figures: list[Printed]) -> Table:
    printed = {(f.dataset, f.method): Cell(f.mean, f.std) for f in figures}
    theirs = dict.fromkeys(figure.method for figure in figures)
    # Each column has our name for a method and the paper's; either may be empty.
    ours = {m: c.methods[m] for m in c.contenders if not c.methods[m].constant}
    columns = [(m, "" if e.algo_source else e.algo) for m, e in ours.items() if e.algo in theirs]
    columns += [("", method) for method in theirs if method not in {algo for _, algo in columns}]
    columns += [(m, "") for m, e in ours.items() if e.algo_source and e.algo not in theirs]
    datasets = [d for d in c.datasets if any(figure.dataset == d for figure in figures)]
    places = decimals_for(c.means(metric, datasets, ours).flat)
    blank, rows = Cell(""), []
    for dataset in datasets:
        here = [number_cell(c, dataset, m, metric, places) if m else blank for m, _ in columns]
        paper = [printed.get((dataset, method), blank) for _, method in columns]
        if any(method for method, _ in columns):
            rows.append([Cell(dataset), Cell("here"), *here])
        rows.append([Cell(dataset), Cell("paper"), *paper])
    source = SOURCES[key]
    return Table(
        name=f"{metric}-{key}",
        title=f"{title_of(metric)} beside {source.short}",
        caption=f"Paper: {source.citation}. Its protocol: {source.protocol}. "
        "The splits differ from ours, so nothing is marked or tested.",
        header=["Data set", "From", *(method or algo for method, algo in columns)],
        rows=rows,
        notes=[
            caveat.text
            for caveat in source.caveats
            if caveat.metric in ("", metric) and caveat.dataset in ("", *datasets)
        ],
        keys=2,
    )
