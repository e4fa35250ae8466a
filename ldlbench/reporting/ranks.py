"""Ranks and tests across data sets, as rows, tables and sentences."""

from collections.abc import Iterator, Sequence
from math import isnan

from ldlbench.reporting.comparison import Comparison
from ldlbench.reporting.document import Cell, Row, Table
from ldlbench.reporting.scores import title_of
from ldlbench.reporting.statistics import ALPHA, FEWEST_DATASETS, Ranking
from ldlbench.reporting.wording import count, listing, p_value

_BLANK = Cell("")


def footer(c: Comparison, metric: str) -> Iterator[Row]:
    if ranking := c.ranking(metric):
        yield [Cell("Mean rank"), *(rank_cell(ranking, method) for method in c.methods)]
        if ranking.testable:
            yield [Cell("Wilcoxon–Holm p"), *(_p_cell(c, ranking, method) for method in c.methods)]


def rank_cell(ranking: Ranking | None, method: str) -> Cell:
    if not ranking or method not in ranking.mean_ranks:
        return _BLANK
    rank = ranking.mean_ranks[method]
    return Cell(f"{rank:.2f}", best=rank == min(ranking.mean_ranks.values()))


def _reference(c: Comparison, ranking: Ranking) -> str:
    return c.control if c.control in ranking.methods else next(iter(ranking.mean_ranks))


def _p_cell(c: Comparison, ranking: Ranking, method: str) -> Cell:
    reference = _reference(c, ranking)
    if method == reference or method not in ranking.methods:
        return _BLANK
    return Cell(p_value(ranking.p_value(method, reference)))


def notes(c: Comparison, metric: str) -> list[str]:
    ranking = c.ranking(metric)
    if not ranking:
        return ["No ranks or tests: they need two methods with scores."] * (len(c.methods) > 1)
    return [_tests(c, ranking), *left_out(c, ranking.datasets, ranking.methods, "ranks and tests")]


def _tests(c: Comparison, ranking: Ranking) -> str:
    datasets = count(len(ranking.datasets), "data set")
    if not ranking.testable:
        return f"Ranks are over {datasets}; tests across data sets need {FEWEST_DATASETS}."
    friedman = "Friedman's test needs three methods"
    if not isnan(ranking.friedman):
        friedman = f"Friedman p = {p_value(ranking.friedman)}"
    text = (
        f"Over {datasets}: {friedman}. Wilcoxon p-values are against {_reference(c, ranking)}, "
        f"with Holm's correction over {count(ranking.pairs, 'pair')} of methods."
    )
    if not ranking.can_find_a_difference:
        text += f" With so few data sets, no pair can reach {ALPHA}."
    return text


def left_out(c: Comparison, datasets: list[str], methods: list[str], of: str) -> list[str]:
    sentences = []
    if gaps := [dataset for dataset in c.datasets if dataset not in datasets]:
        sentences.append(
            f"Data sets left out of the {of} for incomplete cells: {listing(gaps, 30)}."
        )
    if gaps := [method for method in c.contenders if method not in methods]:
        sentences.append(f"Methods left out of the {of} for lack of scores: {listing(gaps, 30)}.")
    if swept := len(c.methods) - len(c.contenders):
        sentences.append(f"The {swept} variants of parameter sweeps are left out of the {of}.")
    return sentences


def overview(c: Comparison, metrics: Sequence[str]) -> Table | None:
    """Return mean ranks as methods × metrics, or None if nothing can be ranked."""
    rankings = {name: ranking for name in metrics if (ranking := c.ranking(name))}
    if not rankings:
        return None
    ranked = list(rankings.values())
    methods = [m for m in c.methods if any(m in ranking.methods for ranking in ranked)]
    footer = [[Cell("Data sets"), *(Cell(str(len(ranking.datasets))) for ranking in ranked)]]
    tested = [r.testable and not isnan(r.friedman) for r in ranked]
    if any(tested):
        p_cells = [
            Cell(p_value(r.friedman)) if ok else _BLANK
            for r, ok in zip(ranked, tested, strict=True)
        ]
        footer.append([Cell("Friedman p"), *p_cells])
    remarks = [text for r in ranked for text in left_out(c, r.datasets, methods, "ranks")]
    if not all(ranking.testable for ranking in ranked):
        remarks.append(f"Tests across data sets need {FEWEST_DATASETS} of them.")
    return Table(
        name="ranks",
        title="Mean ranks",
        caption="Ranks start at 1, and ties share one. A method is blank where it lacks scores.",
        header=["Method", *(title_of(name, arrow=False) for name in rankings)],
        rows=[[Cell(m), *(rank_cell(ranking, m) for ranking in ranked)] for m in methods],
        footer=footer,
        notes=list(dict.fromkeys(remarks)),
    )


def tests_table(c: Comparison, metric: str, ranking: Ranking) -> Table:
    """Return the numbers behind a critical-difference diagram."""

    def groups(method: str) -> Cell:
        own = [str(at) for at, group in enumerate(ranking.groups, 1) if method in group]
        return Cell(" ".join(own))

    return Table(
        name=f"{metric}-tests",
        title=f"Tests across data sets: {title_of(metric)}",
        caption=f"Two methods share a group exactly when they do not differ at {ALPHA}.",
        header=["Method", "Mean rank", "Wilcoxon–Holm p", "Groups"],
        rows=[
            [Cell(method), rank_cell(ranking, method), _p_cell(c, ranking, method), groups(method)]
            for method in ranking.mean_ranks
        ],
        notes=notes(c, metric),
    )
