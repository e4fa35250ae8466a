"""A table of columns, and which of them are not data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ldlbench.arrays import Matrix, dense
from ldlbench.datasets.targets import is_binary

_ID_NAME = re.compile(r"(?i:|#|id|idx|index|no\.?|nr\.?|row|unnamed: \d+|.*[ _.-]id)|.*[a-z]I[Dd]")
_REMARK_NAME = re.compile(r"(remark|comment|note|description)s?", re.IGNORECASE)
_QUANTITY = re.compile(r"-?[$€£¥] ?-?[\d.,]+|-?[\d.,]*\d ?(?:[^\W\d]|[°$€£¥/]){1,6}")


@dataclass(frozen=True)
class Table:
    """Columns of numbers. The dictionaries, by column, hold the exceptions."""

    values: Matrix
    format: str
    names: tuple[str, ...] = ()
    ids: dict[int, list[str]] = field(default_factory=dict)
    skipped: dict[int, str] = field(default_factory=dict)  # what the column is, if not data
    faults: dict[int, str] = field(default_factory=dict)  # why the column cannot be used
    categories: dict[int, Sequence[str]] = field(default_factory=dict)  # values index these
    notes: tuple[str, ...] = ()
    transposable: bool = False

    @property
    def usable(self) -> list[int]:
        return [j for j in range(self.values.shape[1]) if j not in self.skipped]

    def title(self, column: int) -> str:
        return repr(self.names[column]) if self.names and self.names[column] else str(column + 1)


def with_ids(table: Table, texts: dict[int, list[str]]) -> Table:
    """Set aside the columns of IDs and remarks. `texts` holds the columns of free text."""
    rows = table.values.shape[0]
    ids, faults, skipped = {}, dict(table.faults), dict(table.skipped)
    named = {j for j, name in enumerate(table.names) if _ID_NAME.fullmatch(name)}
    for j in sorted(named | texts.keys() | set(table.usable[:1])):
        if j in texts:
            cells = texts[j]
            # Numbers with a unit, such as 1.5 kg, may all differ too.
            measured = 2 * sum(bool(_QUANTITY.fullmatch(cell)) for cell in cells) > rows
            is_id = j in named or (len(set(cells)) == rows and not measured)
            if table.names and _REMARK_NAME.fullmatch(table.names[j]):
                skipped[j], is_id = "remarks", False
            faults[j] = f"column {table.title(j)} holds text, such as {max(cells)[:40]!r}"
        else:
            column = dense(table.values[:, [j]]).ravel()
            distinct = (column == column.round()).all() and len(np.unique(column)) == rows > 2
            counts_rows = distinct and np.ptp(column) == rows - 1 and column.min() in (0, 1)
            plainly = j in named and table.names[j].lower() == "id" and not is_binary(column)
            is_id = plainly or counts_rows or (distinct and (j in named or j in table.categories))
            cells = [f"{value:.17g}" for value in column.tolist()] if is_id else []
        if is_id:
            ids[j], skipped[j] = cells, "IDs"
    return replace(table, ids=ids, faults=faults, skipped=skipped)
