"""CSV and its kin. The first rows show the layout, and pandas reads the rest."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd
from charset_normalizer import CharsetMatch

from ldlbench.datasets.limits import MAX_SIDE, MAX_VALUES, check_size
from ldlbench.datasets.readers.body import is_remark, table_of
from ldlbench.datasets.readers.common import parsing
from ldlbench.datasets.readers.layout import SAMPLE_ROWS, Layout, Row, find_layout, is_filled
from ldlbench.datasets.readers.table import Table
from ldlbench.errors import UserError

# Commas come late: between semicolons or tabs they are decimal marks.
_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}


def read(path: Path, content: CharsetMatch) -> Table:
    text, encoding = str(content), content.encoding.replace("utf_8", "utf-8-sig")

    def rows(delimiter: str) -> Iterator[Row]:
        with path.open(encoding=encoding) as stream:
            lines = (line.expandtabs().strip() for line in stream) if delimiter == " " else stream
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            yield from filter(is_filled, enumerate(reader, start=1))

    def cells(**options: object) -> pd.DataFrame:
        return pd.read_csv(
            path,
            encoding=encoding,
            sep=r"\s+" if delimiter == " " else delimiter,
            decimal=layout.mark or ".",
            header=None,
            skiprows=layout.first_line - 1,
            dtype=dict.fromkeys(layout.textual, object) or None,
            na_values=[""],
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            **options,
        )

    with parsing("a table"):
        for delimiter in filter(text.__contains__, _DELIMITERS):
            sample = list(islice(rows(delimiter), SAMPLE_ROWS))
            if 2 * sum(len(row) > 1 for _, row in sample) > len(sample):
                break
        else:
            delimiter, sample = ",", list(islice(rows(","), SAMPLE_ROWS))
        layout = find_layout(sample)
        if len(text) > min(MAX_SIDE * layout.width, MAX_VALUES):
            check_size("the table", (text.count("\n") - layout.first_line + 1, layout.width))
        try:
            body = cells()
        except pd.errors.ParserError:  # a row is longer than the first
            body = pd.DataFrame()
        # pandas fills a short row with empty cells, which would pass for missing labels.
        if body.shape[1] != layout.width or body[layout.width - 1].isna().any():
            _check_widths(rows(delimiter), layout)
        if body.shape[1] != layout.width:
            body = cells(names=range(layout.width), usecols=range(layout.width))
    body.index += layout.first_line
    return table_of(body, layout, f"text with {_DELIMITERS[delimiter]}")


def _check_widths(rows: Iterator[Row], layout: Layout) -> None:
    width = layout.width
    for line, cells in rows:
        short = len(cells) < width and not is_remark(cells, width)
        if line >= layout.first_line and (short or any(map(str.strip, cells[width:]))):
            raise UserError(f"line {line} has {len(cells)} columns where the others have {width}")
