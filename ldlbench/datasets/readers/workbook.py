"""Excel workbooks, and the choice among their sheets."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from io import BytesIO
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ldlbench.datasets.limits import check_size, check_text
from ldlbench.datasets.raw import Options, Raw
from ldlbench.datasets.readers.body import table_of
from ldlbench.datasets.readers.cells import as_text
from ldlbench.datasets.readers.columns import pair, split
from ldlbench.datasets.readers.common import abridged, parsing
from ldlbench.datasets.readers.layout import SAMPLE_ROWS, NoNumbers, find_layout, is_filled
from ldlbench.datasets.readers.table import Table
from ldlbench.errors import UserError

_EXTENT = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def read(path: Path, options: Options) -> Raw:
    sheets = read_sheets(path)
    labels = sheets.pop(options.labels or "", None)
    if options.features in sheets:
        table, options = sheets[options.features], replace(options, features=None)
    else:
        table = _sole_sheet(sheets)
    return pair(table, labels, options.features, labels.format) if labels else split(table, options)


def _sole_sheet(sheets: dict[str, Table]) -> Table:
    if not sheets:
        raise NoNumbers("no sheet holds a table of numbers")
    if len(sheets) > 1:
        raise UserError(
            f"the sheets {abridged(map(repr, sheets))} all hold numbers; choose one with "
            "--features SHEET, and its labels, or another sheet of them, with --labels"
        )
    return next(iter(sheets.values()))


def read_sheets(path: Path) -> dict[str, Table]:
    """Return the visible sheets that hold numbers."""
    tables = {}
    with parsing("an xlsx workbook"):
        book = CalamineWorkbook.from_filelike(_unpacked(path))
        for sheet in book.sheets_metadata:
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
                with suppress(NoNumbers):
                    cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                    tables[sheet.name] = _table(cells)
    return tables


def _unpacked(path: Path) -> BytesIO:
    """Return the workbook, made safe for calamine.

    It would end the process on a vast sheet, and read errors such as #REF! as empty cells.
    """
    with ZipFile(path) as packed, ZipFile(copy := BytesIO(), "w") as unpacked:
        parts = [part for part in packed.infolist() if part.filename.endswith((".xml", ".rels"))]
        check_text(sum(part.file_size for part in parts))
        for part in parts:
            xml = packed.read(part)
            if extent := _EXTENT.search(xml[:4096]):
                columns = reduce(lambda total, letter: 26 * total + letter - 64, extent[1], 0)
                check_size("a sheet", (int(extent[2]), columns))
            unpacked.writestr(part.filename, xml.replace(b' t="e"', b' t="str"'))
    copy.seek(0)
    return copy


def _table(sheet: CalamineSheet) -> Table:
    cells = sheet.to_python(skip_empty_area=False)
    rows = {line: row for line, row in enumerate(cells, start=1) if row.count("") < len(row)}
    texts = ((line, list(map(as_text, row))) for line, row in rows.items())
    layout = find_layout(list(islice(filter(is_filled, texts), SAMPLE_ROWS)))
    lines = [line for line in rows if line >= layout.first_line]
    body = pd.DataFrame([rows[line] for line in lines], lines)
    return table_of(body, layout, f"xlsx sheet {sheet.name!r}")
