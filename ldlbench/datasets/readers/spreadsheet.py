"""CSV, TSV and xlsx: finding the header and the numbers among what people put around them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, pairwise
from math import isnan
from pathlib import Path

import numpy as np

from ldlbench.arrays import Array
from ldlbench.datasets.limits import check_size
from ldlbench.datasets.raw import Options, Raw
from ldlbench.datasets.readers.cells import decimal_mark, to_number
from ldlbench.datasets.readers.common import listing, parsing
from ldlbench.datasets.readers.table import Table, pair, split, with_ids
from ldlbench.errors import UserError

Row = tuple[int, list[str]]  # a line's number, and its cells

_SAMPLE_ROWS = 50
_BLOCK_CELLS = 500_000  # as Python strings, cells take eight times the memory of numbers
_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


class NoNumbers(UserError):
    """A file or sheet has no table of numbers."""


def read_delimited(text: str) -> Table:
    def rows(delimiter: str) -> Iterator[Row]:
        lines = (match[0] for match in re.finditer(r".*\n|.+", text))
        if delimiter == " ":
            lines = (line.strip() for line in lines)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return _filled((reader.line_num, cells) for cells in reader)

    def separates(delimiter: str) -> bool:
        widths = [len(cells) for _, cells in islice(rows(delimiter), _SAMPLE_ROWS)]
        return 2 * sum(width > 1 for width in widths) > len(widths)

    def bare_numbers(first_line: int) -> Array:
        lines = text.split("\n")[first_line - 1 :]
        return np.loadtxt(lines, delimiter=delimiter.strip(" ") or None, comments=None, ndmin=2)

    with parsing("a table"):
        # Commas come late: between semicolons or tabs they are decimal marks.
        delimiter = next((d for d in _DELIMITERS if d in text and separates(d)), ",")
        return _table(rows(delimiter), f"text with {_DELIMITERS[delimiter]}", bare_numbers)


def read_sheets(path: Path) -> dict[str, Table]:
    """Return the visible sheets that hold numbers."""
    from openpyxl import load_workbook

    tables = {}
    with parsing("an xlsx workbook"), path.open("rb") as stream:
        for sheet in load_workbook(stream, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            check_size(f"sheet {sheet.title!r}", (sheet.max_row or 0, sheet.max_column or 0))
            sheet.reset_dimensions()  # some writers understate them
            cells = (["" if value is None else str(value) for value in row] for row in sheet.values)
            try:
                rows = _filled(enumerate(cells, start=1))
                tables[sheet.title] = _table(rows, f"xlsx sheet {sheet.title!r}", ragged=True)
            except NoNumbers:
                continue
    return tables


def read_workbook(path: Path, options: Options) -> Raw:
    sheets = read_sheets(path)
    labels = sheets.pop(options.labels or "", None)
    if options.features in sheets:
        table, options = sheets[options.features], replace(options, features=None)
    else:
        table = sole_sheet(sheets)
    return pair(table, labels, options.features, labels.format) if labels else split(table, options)


def sole_sheet(sheets: dict[str, Table]) -> Table:
    if not sheets:
        raise NoNumbers("no sheet holds a table of numbers")
    if len(sheets) > 1:
        raise UserError(
            f"the sheets {listing(map(repr, sheets))} all hold numbers; choose one with "
            "--features SHEET, and its labels, or another sheet of them, with --labels"
        )
    return next(iter(sheets.values()))


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def _table(
    rows: Iterator[Row],
    kind: str,
    bare_numbers: Callable[[int], Array] | None = None,
    *,
    ragged: bool = False,
) -> Table:
    """Turn rows of text into a table. Only `ragged` rows may leave off their empty last cells.

    `bare_numbers` is a quicker way to the values from a line on, if they are nothing else.
    """
    sample = list(islice(rows, _SAMPLE_ROWS))
    mark = decimal_mark(cell for _, cells in sample for cell in cells[:200] + cells[200:][-50:])
    header, start, numeric = _layout([cells for _, cells in sample], mark)
    lengths = Counter(len(cells) for _, cells in sample[start:])
    width = max(*lengths, len(header)) if ragged else lengths.most_common(1)[0][0]
    if header and len(header) == width - 1 and not ragged and sample[-1][1][-1].strip():
        header = ["", *header]  # R gives the column of row names no title
    if any(header[width:]):
        raise UserError(f"the header has {len(header)} columns but the rows have {width}")
    names = _padded(header, width) if header else []
    body = [_padded(cells, width) for _, cells in sample[start:]]
    blank = [j for j in range(width) if not any(cells[j].strip() for cells in body)]
    texts: dict[int, list[str]] = {j: [] for j in range(width) if j not in {*numeric, *blank}}

    notes = [f"the data starts in line {sample[start][0]}"] if start > bool(header) else []
    blocks, faults, count = [], dict[int, str](), 0
    lines = _rectangular(chain(sample[start:], rows), width, ragged, notes)
    if bare_numbers and len(numeric) == width == len(sample[start][1]) and mark != ",":
        with suppress(ValueError):
            blocks, lines = [bare_numbers(sample[start][0])], iter(())
    while block := list(islice(lines, _BLOCK_CELLS // width + 1)):
        check_size("the table", (count := count + len(block), width))
        blocks.append(_convert(block, mark, names, texts, faults))
    values = np.vstack(blocks)
    check_size("the table", values.shape)
    if _ends_with_totals(values[:, numeric]):
        values, texts = values[:-1], {j: cells[:-1] for j, cells in texts.items()}
        faults = {j: fault for j, fault in faults.items() if np.isnan(values[:, j]).any()}
        notes.append("left out the last row, which holds the totals")

    empty = [j for j in blank if not (names and names[j]) and np.isnan(values[:, j]).all()]
    layout = [kind, *["decimal commas"] * (mark == ","), "a header" if header else "no header"]
    table = Table(
        values,
        ", ".join(layout),
        tuple(names),
        skipped=dict.fromkeys(empty, "empty"),
        faults=faults,
        notes=tuple(notes),
    )
    return with_ids(table, texts)


def _layout(sample: list[list[str]], mark: str | None) -> tuple[list[str], int, list[int]]:
    """Return the header, if any, the first row of data, and the columns that hold numbers."""
    width = max(map(len, sample), default=0)
    # A cell like 1,234 is a number for this purpose, even where its value is in doubt.
    parsed = [[to_number(cell, mark or ".") for cell in _padded(row, width)] for row in sample]
    is_text = np.array([[value is None for value in row] for row in parsed], dtype=bool)
    is_number = np.array([[v is not None and not isnan(v) for v in row] for row in parsed], bool)
    late = slice(len(sample) // 2, None)
    numeric = np.flatnonzero(is_number[late].sum(axis=0) > is_text[late].sum(axis=0)).tolist()
    if not numeric:
        raise NoNumbers("it holds no rows of numbers")
    words, numbers = is_text[:, numeric].sum(axis=1), is_number[:, numeric].sum(axis=1)
    sound = (words == 0) & (2 * numbers > len(numeric))
    first_sound = int(sound.argmax()) if sound.any() else len(sample) - 1

    def is_header(row: int) -> bool:
        cells = [sample[row][j] for j in numeric if is_number[row, j]]
        if _numbers_columns(sample[row]) and not (2 * words[:row] > len(numeric)).any():
            below = np.array([parsed[row + 1][j] for j in numeric], dtype=float)
            return len(numeric) > 5 or not is_number[row, 0] or bool((below % 1 > 0).any())
        whole = words[row] > numbers[row] or all(cell.strip().isdecimal() for cell in cells)
        full = 2 * (words[row] + numbers[row]) > len(numeric)
        return bool(full and whole and words[row] >= min(2, len(numeric)))

    if headers := [row for row in range(min(first_sound + 1, len(sample) - 1)) if is_header(row)]:
        # Beside a row of units or of column groups, the names are the most varied.
        row = max(headers[::-1], key=lambda row: len({*sample[row]} - {""}))
        names = [cell.strip() for cell in sample[row]]
        return [names[0].removeprefix("# "), *names[1:]], headers[-1] + 1, numeric
    return [], int((numbers > 0).argmax()), numeric


def _numbers_columns(cells: list[str]) -> bool:
    """Whether a row counts up as the header that pandas writes for arrays does: 0,1,2,0,1."""
    cells = cells if cells[0].isdecimal() else cells[1:]
    if not all(cell.isdecimal() for cell in cells) or cells[:3] != ["0", "1", "2"]:
        return False
    return all(b in (a + 1, 0) and a + b for a, b in pairwise(map(int, cells)))


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _rectangular(rows: Iterable[Row], width: int, ragged: bool, notes: list[str]) -> Iterator[Row]:
    remark = 0
    for line, cells in rows:
        lone = width > 2 and not any(map(str.strip, islice(cells, 1, None)))
        if lone and re.search(r"[^\W\d] +\S|^#", cells[0].strip()):
            remark = remark or line
        elif (len(cells) < width and not ragged) or any(map(str.strip, cells[width:])):
            raise UserError(f"line {line} has {len(cells)} columns where the others have {width}")
        else:
            yield line, cells if len(cells) == width else _padded(cells, width)
    if remark:
        notes.append(f"skipped lines that hold only a remark, from line {remark}")


def _convert(
    block: list[Row],
    mark: str | None,
    names: list[str],
    texts: dict[int, list[str]],
    faults: dict[int, str],
) -> Array:
    """Return a block's numbers, adding its text to `texts` and its unreadable cells to `faults`."""
    columns = list(zip(*(cells for _, cells in block), strict=True))
    values = np.full((len(columns), len(block)), np.nan)
    for j, cells in enumerate(columns):
        if j in texts:
            texts[j] += map(str.strip, cells)
            continue
        try:
            if mark == ",":
                raise ValueError("NumPy would take 1.234 for a fraction")
            values[j] = cells
        except ValueError:
            meaning = {cell: to_number(cell, mark) for cell in set(cells)}
            values[j] = parsed = [meaning[cell] for cell in cells]
            if None in parsed and j not in faults:
                row = parsed.index(None)
                title = repr(names[j]) if names and names[j] else j + 1
                doubt = mark is None and to_number(cells[row], ".") is not None
                why = "could have a decimal or a thousands comma" if doubt else "is not a number"
                faults[j] = f"{cells[row][:40]!r} in line {block[row][0]}, column {title} {why}"
    return values.T


def _ends_with_totals(values: Array) -> bool:
    above, last = values[:-1], values[-1]
    summed = np.isclose(np.nansum(above, axis=0), last, rtol=1e-3)
    telling = summed & (np.count_nonzero(np.nan_to_num(above), axis=0) > 2)
    return bool(telling.sum() > 1 and (summed | np.isnan(last)).all())
