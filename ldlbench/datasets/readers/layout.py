"""Finding the header and the numbers among what people put around them."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ldlbench.datasets.readers.cells import decimal_mark, to_number
from ldlbench.errors import UserError

Row = tuple[int, list[str]]  # a line's number, and its cells

SAMPLE_ROWS = 50


class NoNumbers(UserError):
    """A file or sheet has no table of numbers."""


@dataclass(frozen=True)
class Layout:
    first_line: int  # of the data
    width: int
    names: list[str]  # empty if there is no header
    mark: str | None  # the decimal mark, if the cells show it
    numeric: list[int]
    blank: list[int]
    has_preamble: bool  # more than a header stands above the data

    @property
    def textual(self) -> list[int]:
        return sorted(set(range(self.width)) - {*self.numeric, *self.blank})


def is_filled(row: Row) -> bool:
    return any(map(str.strip, row[1]))


def find_layout(sample: list[Row]) -> Layout:
    """Judge by the first rows that are not empty."""
    rows = [cells for _, cells in sample]
    mark = decimal_mark(cell for cells in rows for cell in cells[:200] + cells[200:][-50:])
    header, start, numeric = _parts(rows, mark)
    width = Counter(map(len, rows[start:])).most_common(1)[0][0]
    if header and len(header) == width - 1 and rows[-1][-1].strip():
        header = ["", *header]  # R gives the column of row names no title
    if any(header[width:]):
        raise UserError(f"the header has {len(header)} columns but the rows have {width}")
    columns = zip(*(_padded(cells, width) for cells in rows[start:]), strict=True)
    blank = [j for j, cells in enumerate(columns) if not any(map(str.strip, cells))]
    names = _padded(header, width) if header else []
    return Layout(sample[start][0], width, names, mark, numeric, blank, start > bool(header))


def _parts(rows: list[list[str]], mark: str | None) -> tuple[list[str], int, list[int]]:
    """Return the header, if any, the first row of data, and the columns that hold numbers."""
    width = max(map(len, rows), default=0)
    # A cell like 1,234 is a number for this purpose, even where its value is in doubt.
    parsed = [[to_number(cell, mark or ".") for cell in _padded(row, width)] for row in rows]
    is_text = np.array([[value is None for value in row] for row in parsed], dtype=bool)
    is_number = ~np.isnan(values := np.array(parsed, dtype=float))
    late = slice(len(rows) // 2, None)
    numeric = np.flatnonzero(is_number[late].sum(axis=0) > is_text[late].sum(axis=0)).tolist()
    if not numeric:
        raise NoNumbers("it holds no rows of numbers")
    words, numbers = is_text[:, numeric].sum(axis=1), is_number[:, numeric].sum(axis=1)
    sound = (words == 0) & (2 * numbers > len(numeric))
    first_sound = int(sound.argmax()) if sound.any() else len(rows) - 1

    def is_header(row: int) -> bool:
        cells = [rows[row][j] for j in numeric if is_number[row, j]]
        if _counts_columns(rows[row]) and not (2 * words[:row] > len(numeric)).any():
            fractions_below = bool((values[row + 1, numeric] % 1 > 0).any())
            return len(numeric) > 5 or not is_number[row, 0] or fractions_below
        whole = words[row] > numbers[row] or all(cell.strip().isdecimal() for cell in cells)
        full = 2 * (words[row] + numbers[row]) > len(numeric)
        return bool(full and whole and words[row] >= min(2, len(numeric)))

    if headers := [row for row in range(min(first_sound + 1, len(rows) - 1)) if is_header(row)]:
        # Beside a row of units or of column groups, the names are the most varied.
        row = max(headers[::-1], key=lambda row: len({*rows[row]} - {""}))
        names = [cell.strip() for cell in rows[row]]
        return [names[0].removeprefix("# "), *names[1:]], headers[-1] + 1, numeric
    return [], int((numbers > 0).argmax()), numeric


def _counts_columns(cells: list[str]) -> bool:
    """Whether a row counts up as the header that pandas writes for arrays does: 0,1,2,0,1."""
    cells = cells if cells[0].isdecimal() else cells[1:]
    if not all(cell.isdecimal() for cell in cells) or cells[:3] != ["0", "1", "2"]:
        return False
    return all(b in (a + 1, 0) and a + b for a, b in pairwise(map(int, cells)))


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))
