"""How the results came about: tuning, versions, and what did not finish."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ldlbench.reporting.comparison import Comparison
from ldlbench.reporting.document import Cell, Note, Table
from ldlbench.reporting.wording import count, listing
from ldlbench.store import Experiment, Result, Store

_MOST_REASONS = 12


def tuning(c: Comparison) -> str:
    """State every method's tuning goal, without naming those of a large majority."""
    by_goal: dict[str, dict[str, None]] = defaultdict(dict)
    for (_, method), cell in c.cells.items():
        e = cell.result.experiment
        if not (e.constant or e.not_run):
            by_goal[e.select_by][method] = None
    groups = sorted(by_goal.items(), key=lambda group: len(group[1]))
    clauses: list[str] = []
    for goal, methods in groups:
        names = ", ".join(methods)
        if goal == groups[-1][0] and len(methods) > 4:
            names = "the others" if clauses else "all but the constants"
        clauses.append(f"by {goal} for {names}" if goal else f"none for {names}")
    where = ", within each fold's training rows" * any(by_goal)
    return f"Tuning{where}: {'; '.join(clauses)}." if clauses else ""


def methods_table(c: Comparison) -> Table:
    runs: dict[str, list[Experiment]] = defaultdict(list)
    for (_, method), cell in c.cells.items():
        runs[method].append(cell.result.experiment)

    def row(method: str) -> list[Cell]:
        ran = [e for e in runs[method] if not e.not_run] or runs[method]
        columns = (
            [e.spelled_out for e in ran],
            ["constant" if e.constant else e.select_by or "not tuned" for e in ran],
            [str(e.inner_folds) if e.select_by else "" for e in ran],
            [e.scale for e in ran],
        )
        return [Cell(method), *(Cell(", ".join(dict.fromkeys(texts))) for texts in columns)]

    header = ["Name", "Method and settings", "Tuned by", "Inner folds", "Scaling"]
    rows = [row(method) for method in c.methods]
    return Table("methods", "Methods", "", header, rows, numeric=False, detail=True)


def versions(results: Iterable[Result]) -> Iterator[Note]:
    used = defaultdict(set)
    for result in results:
        for fold in result.folds:
            for package, version in fold.versions.items():
                used[package].add(version)
    if used:
        packages = (f"{name} {' and '.join(sorted(found))}" for name, found in used.items())
        yield Note(f"Computed with {', '.join(packages)}.")


def unfinished(results: Sequence[Result], store: Store) -> Iterator[Note]:
    not_run = dict.fromkeys(
        f"{_cell_name(e) if e.data_revision else e.dataset}: {e.not_run}"
        for result in results
        if (e := result.experiment).not_run
    )
    if not_run:
        yield Note("Not run:", list(not_run))

    by_reason = defaultdict(list)
    for result in results:
        for failure in result.failures:
            by_reason[failure.reason].append((result.experiment, failure.index))
    items = []
    for reason, folds in list(by_reason.items())[:_MOST_REASONS]:
        path = store.failure_path(folds[0][0].key, folds[0][1])
        cells = listing(dict.fromkeys(_cell_name(e) for e, _ in folds))
        see = f"; see {path}" if path.exists() else ""
        items.append(f"{reason} ({count(len(folds), 'fold')} of {cells}{see})")
    if len(by_reason) > _MOST_REASONS:
        items.append(f"and {count(len(by_reason) - _MOST_REASONS, 'other reason')}")
    if items:
        yield Note("Failed folds; `ldlbench failures` prints their tracebacks:", items)

    missing = [
        _cell_name(r.experiment)
        for r in results
        if not r.experiment.not_run and len(r.folds) + len(r.failures) < r.experiment.folds
    ]
    if missing:
        cells = listing(dict.fromkeys(missing), 12)
        yield Note(f"Folds are missing for {cells}. Repeat the run to finish them.")


def _cell_name(e: Experiment) -> str:
    return f"{e.name} on {e.dataset}"
