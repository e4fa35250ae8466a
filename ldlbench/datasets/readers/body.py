"""Turning the cells under a header into a table, without empty rows, remarks and totals."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ldlbench.arrays import Array
from ldlbench.datasets.readers.cells import as_text, to_number
from ldlbench.datasets.readers.layout import Layout
from ldlbench.datasets.readers.table import Table, with_ids


def table_of(body: pd.DataFrame, layout: Layout, kind: str) -> Table:
    """`body` is indexed by line number. Its cells are numbers, text, or NaN where empty."""
    notes = [f"the data starts in line {layout.first_line}"] if layout.has_preamble else []
    mixed = {j for j, dtype in enumerate(body.dtypes) if dtype.kind not in "biuf"}
    body, remarks = _rows_of_data(body, mixed)
    if remarks:
        notes.append(f"skipped lines that hold only a remark, from line {remarks[0]}")
    texts = {j: [as_text(cell).strip() for cell in body[j].tolist()] for j in layout.textual}
    values, faults = _values(body, mixed | texts.keys(), layout)
    if _ends_with_totals(values, layout.numeric):
        values, texts = values[:-1], {j: cells[:-1] for j, cells in texts.items()}
        faults = {j: fault for j, fault in faults.items() if np.isnan(values[:, j]).any()}
        notes.append("left out the last row, which holds the totals")

    names, empty = layout.names, []
    for j in (j for j in layout.blank if not (names and names[j])):
        if not len(filled := np.flatnonzero(~np.isnan(values[:, j]))):
            empty.append(j)
        elif names or len(filled) == 1:  # or it would pass for a label that is mostly missing
            faults[j] = f"line {body.index[filled[0]]} has a stray value in column {j + 1}"
    form = [kind, *["decimal commas"] * (layout.mark == ","), "a header" if names else "no header"]
    table = Table(
        values,
        ", ".join(form),
        tuple(names),
        skipped=dict.fromkeys(empty, "empty"),
        faults=faults,
        notes=tuple(notes),
    )
    return with_ids(table, texts)


def is_remark(cells: Iterable[str], width: int) -> bool:
    first = next(rest := map(str.strip, cells))
    return width > 2 and not any(rest) and bool(re.search(r"[^\W\d] +\S|^#", first))


def _rows_of_data(body: pd.DataFrame, mixed: set[int]) -> tuple[pd.DataFrame, list[int]]:
    """Return the rows that are neither empty nor remarks, and the lines of the remarks."""
    # A number past the first column shows that a row is data.
    doubtful = np.ones(len(body), dtype=bool)
    for j in (j for j in range(1, body.shape[1]) if j not in mixed):
        doubtful &= np.isnan(body[j].to_numpy(float))
        if not doubtful.any():
            return body, []
    empty, remarks, rows = [], [], body.loc[doubtful]
    for line, row in zip(rows.index, rows.to_numpy(object), strict=True):
        if not any(as_text(cell).strip() for cell in row):
            empty.append(line)
        elif is_remark(map(as_text, row), len(row)):
            remarks.append(line)
    return body.drop(index=empty + remarks) if empty or remarks else body, remarks


def _values(body: pd.DataFrame, mixed: set[int], layout: Layout) -> tuple[Array, dict[int, str]]:
    """Return the numbers, and for each column that has one, its first unreadable cell."""
    if not mixed:
        return body.to_numpy(float), {}
    faults, values = {}, np.full(body.shape, np.nan, order="F")
    plain = sorted(set(range(layout.width)) - mixed)
    values[:, plain] = body[plain].to_numpy(float)
    for j in sorted(mixed - set(layout.textual)):
        cells = body[j].tolist()
        meaning = {cell: _number(cell, layout.mark) for cell in set(cells)}
        parsed = [meaning[cell] for cell in cells]
        values[:, j] = np.array(parsed, dtype=float)
        if None in parsed:
            cell, line = as_text(cells[row := parsed.index(None)]), body.index[row]
            title = repr(layout.names[j]) if layout.names and layout.names[j] else j + 1
            doubt = layout.mark is None and to_number(cell, ".") is not None
            why = "could have a decimal or a thousands comma" if doubt else "is not a number"
            faults[j] = f"{cell[:40]!r} in line {line}, column {title} {why}"
    return values, faults


def _number(cell: Any, mark: str | None) -> float | None:
    return cell if isinstance(cell, float | int) else to_number(str(cell), mark)


def _ends_with_totals(values: Array, columns: list[int]) -> bool:
    summed = 0
    for above, last in ((values[:-1, j], values[-1, j]) for j in columns):
        if np.isclose(np.nansum(above), last, rtol=1e-3):
            summed += int(np.count_nonzero(np.nan_to_num(above)) > 2)
        elif not np.isnan(last):
            return False
    return summed > 1
