"""From a file to text, and from text to numbers."""

import csv
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
from charset_normalizer import CharsetMatch, from_path

from ldlbench.arrays import Array
from ldlbench.datasets.limits import check_text
from ldlbench.errors import UserError

_WORTH_AN_IMPORT = 10**7  # characters


def decoded(path: Path) -> CharsetMatch:
    check_text(path.stat().st_size)
    match = from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None or "\0" in str(match):
        raise UserError("the file is damaged, or is not text")
    return match


def lines_of(text: str) -> list[str]:
    """Split at line endings alone, where `splitlines` would also split at form feeds."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n")


def numbers(lines: str, separator: str | None, shape: tuple[int, int]) -> Array:
    """Parse lines of bare numbers, with ? for a missing one, or raise ValueError."""
    if not lines or lines.isspace():
        values = np.empty((0, shape[1]))
    # pandas parses several times as fast as NumPy, but takes a third of a second to import.
    elif len(lines) < _WORTH_AN_IMPORT and "pandas" not in sys.modules:
        marked = lines.replace("?", "nan").split("\n")
        values = np.loadtxt(marked, delimiter=separator, comments=None, ndmin=2)
    else:
        import pandas as pd

        values = pd.read_csv(
            BytesIO(lines.encode()),
            sep=separator or r"\s+",
            header=None,
            dtype=float,
            na_values=["?", "nan"],
            keep_default_na=False,
            quoting=csv.QUOTE_NONE,
        ).to_numpy()
    if values.shape != shape:
        raise ValueError(f"expected {shape[0]} lines of {shape[1]} numbers")
    return values
