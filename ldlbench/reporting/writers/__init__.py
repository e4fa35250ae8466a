"""One module a format, each turning the same sections into text."""

from ldlbench.reporting.document import Table


def file_name(name: str, suffix: str) -> str:
    # The prefix keeps our files apart from a paper's own.
    return f"ldlbench-{name}.{suffix}"


def remarks(table: Table, best: str) -> str:
    """Return all that is said about a table; `best` is how the format shows the best value."""
    legend = f"{best}: best." if table.has_best else ""
    return " ".join(filter(None, [legend, table.caption, *table.notes]))
