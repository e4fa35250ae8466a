"""The tables of scores: methods × metrics on a data set, or data sets × methods by a metric."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import floor, isnan, log10

from ldlbench.metrics import BOUNDS
from ldlbench.reporting import ranks
from ldlbench.reporting.comparison import MANY_METHODS, Comparison, Standing
from ldlbench.reporting.document import Cell, Row, Table
from ldlbench.reporting.scores import FIT, TUNE, Score, metric_of, title_of
from ldlbench.reporting.statistics import ALPHA
from ldlbench.reporting.wording import listing

DASH = Cell("–", absent=True)
_OUTCOME_MARKS = {"worse": "•", "better": "◦", "tie": ""}
BELOW_CONSTANT = "†"
BELOW_CONSTANT_LEGEND = f"{BELOW_CONSTANT}: the mean is no better than a constant baseline's."


def decimals_for(means: Iterable[float]) -> int:
    """Return four decimals for a typical score, fewer for large ones and more for tiny ones."""
    sizes = sorted(abs(mean) for mean in means if mean and not isnan(mean))
    magnitude = floor(log10(sizes[len(sizes) // 2])) if sizes else -1
    return max(3 - magnitude, 1) if magnitude >= 0 else min(max(2 - magnitude, 4), 8)


def number_cell(comparison: Comparison, dataset: str, method: str, name: str, places: int) -> Cell:
    score = comparison.score(dataset, method, name)
    if score.status == "ok":
        return score_cell(score, places)
    if score.status == "not applicable":
        return DASH
    if score.status in ("failed", "missing"):
        result = comparison.cells[dataset, method].result
        expected = result.experiment.folds
        lost = len(result.failures) or expected - len(result.folds)
        return Cell(f"{score.status} {lost}/{expected}", absent=True)
    return Cell(score.status, absent=True)


def score_cell(score: Score, places: int) -> Cell:
    return Cell(f"{score.mean:.{places}f}", "" if isnan(score.std) else f"{score.std:.{places}f}")


def _marked_cell(c: Comparison, dataset: str, method: str, metric: str, places: int) -> Cell:
    cell = number_cell(c, dataset, method, metric, places)
    return marked(cell, c.standing(dataset, metric), method)


def marked(cell: Cell, standing: Standing, method: str) -> Cell:
    verdict = standing.verdicts.get(method)
    marks = _OUTCOME_MARKS[verdict.outcome] if verdict else ""
    marks += BELOW_CONSTANT * (not standing.beats_constants.get(method, True))
    return replace(cell, best=method in standing.best, marks=marks)


def dataset_table(c: Comparison, dataset: str, metrics: Sequence[str]) -> Table:
    methods = [method for method in c.methods if (dataset, method) in c.cells]
    places = {name: decimals_for(c.means(name, [dataset], methods).flat) for name in metrics}
    rows = [
        [Cell(method), *(_marked_cell(c, dataset, method, name, places[name]) for name in metrics)]
        for method in methods
    ]
    ridge_wins = [metric_of(name).title for name in metrics if _ridge_wins(c, dataset, name)]
    return Table(
        name=f"on-{dataset}",
        title=dataset,
        caption=_legend(c, rows, [(dataset, name) for name in metrics]),
        header=["Method", *(f"{m.title} {m.arrow}" for m in map(metric_of, metrics))],
        rows=rows,
        notes=[f"Plain ridge regression is best by {listing(ridge_wins)}."] * bool(ridge_wins),
    )


def metric_table(c: Comparison, metric: str) -> Table:
    places = decimals_for(c.means(metric, c.datasets, c.methods).flat)
    rows = [
        [Cell(dataset), *(_marked_cell(c, dataset, method, metric, places) for method in c.methods)]
        for dataset in c.datasets
    ]
    ridge_wins = [dataset for dataset in c.datasets if _ridge_wins(c, dataset, metric)]
    ridge = f"Plain ridge regression is best on {len(ridge_wins)} of {len(rows)} data sets"
    table = Table(
        name=metric,
        title=title_of(metric),
        caption=_legend(c, rows, [(dataset, metric) for dataset in c.datasets]),
        header=["Data set", *c.methods],
        rows=rows,
        footer=[*_tally(c, metric), *ranks.footer(c, metric)],
        notes=[f"{ridge}: {listing(ridge_wins)}."] * bool(ridge_wins) + ranks.notes(c, metric),
    )
    return _upright(table)


def _upright(table: Table) -> Table:
    """List very many methods down the page."""
    if len(table.header) - 1 <= MANY_METHODS:
        return table
    header, *rows = zip(map(Cell, table.header), *table.rows, *table.footer, strict=True)
    return replace(table, header=["Method", *(h.text for h in header[1:])], rows=rows, footer=())


def _ridge_wins(c: Comparison, dataset: str, metric: str) -> bool:
    return any(c.methods[method].algo == "ridge" for method in c.standing(dataset, metric).best)


def _tally(c: Comparison, metric: str) -> Iterator[Row]:
    verdicts = [c.standing(dataset, metric).verdicts for dataset in c.datasets]
    if any(verdicts):
        tallies = [Counter(v[m].outcome for v in verdicts if m in v) for m in c.methods]
        cells = [Cell(f"{t['worse']}/{t['tie']}/{t['better']}") if t else Cell("") for t in tallies]
        yield [Cell("Control wins/ties/loses"), *cells]


def _legend(c: Comparison, rows: Sequence[Row], lines: Sequence[tuple[str, str]]) -> str:
    """Explain the marks that the rows use."""
    sentences = []
    if any(c.standing(*line).verdicts for line in lines):
        test = "paired t-test"
        test += " with the Nadeau–Bengio correction" if c.corrected else ", uncorrected,"
        sentences.append(
            f"•/◦: the control, {c.control}, is significantly better/worse ({test} at {ALPHA})."
        )
    elif c.control and len(c.methods) > 1:
        sentences.append(f"No t-test against {c.control}: it needs two or more sets of test rows.")
    if any(BELOW_CONSTANT in cell.marks for row in rows for cell in row):
        sentences.append(BELOW_CONSTANT_LEGEND)
    if any(DASH.text == cell.text for row in rows for cell in row):
        sentences.append(f"{DASH.text}: the method's output has no such score.")
    return " ".join(sentences)


def time_tables(c: Comparison) -> Iterator[Table]:
    def cell(dataset: str, method: str, step: str) -> Cell:
        score = c.score(dataset, method, step)
        if score.status != "ok":
            return number_cell(c, dataset, method, step, 0)
        if step == TUNE and not c.cells[dataset, method].result.experiment.select_by:
            return DASH
        if score.mean < 0.001:
            return Cell("<0.001")
        return Cell(f"{score.mean:.{0 if score.mean >= 100 else 1 if score.mean >= 10 else 3}f}")

    for step, title, meaning in (
        (FIT, "Fit time", "the final fit. –: not timed"),
        (TUNE, "Tuning time", "the parameter search. –: not tuned, or not timed"),
    ):
        rows = [[Cell(d), *(cell(d, method, step) for method in c.methods)] for d in c.datasets]
        caption = f"Mean seconds a fold for {meaning}."
        yield _upright(Table(step, title, caption, ["Data set", *c.methods], rows, detail=True))


def bounds_table(c: Comparison) -> Table:
    bayes, second_best, *bounds = BOUNDS
    names = [bayes, "error-probability", second_best, *bounds]
    rows = [
        [Cell(dataset), Cell(method)]
        + [replace(number_cell(c, dataset, method, name, 4), spread="") for name in names]
        for dataset in c.datasets
        for method in c.methods
        if (dataset, method) in c.cells
    ]
    caption = (
        "Means of the measured error probability and its limits. L1* is the error of always "
        "picking the true top label, which no method can beat, and L2* that of picking the second. "
        "The highest-label bound is L1* plus the L1 distance from the prediction to the one-hot "
        "top label; the rest-degrees bound is L2* plus the L1 error on the other labels. Both are "
        "upper bounds (Wang and Geng 2021), and say nothing above 1."
    )
    header = ["Data set", "Method", *(metric_of(name).title for name in names)]
    return Table("bounds", "Objective mismatch", caption, header, rows, keys=2, detail=True)
