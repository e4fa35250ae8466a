"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from math import nan

TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_WORDS = TRUTH | dict.fromkeys(["", "?", "na", "n/a", "#n/a", "nan", "null", "none"], nan)
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{group} '’]\d{{3}})+([{mark}]\d*)?")
    for mark, group in [(".", ","), (",", ".")]
}
_TYPOGRAPHY = str.maketrans("−\u00a0\u202f", "-  ")


def to_number(cell: str, mark: str | None) -> float | None:
    """Return a cell's value, NaN if it is missing, or None if it is no number.

    `mark` is the decimal mark. Where it is unknown, 1,234 is no number, as it could be two.
    """
    text = cell.translate(_TYPOGRAPHY).strip().lower()
    if text in _WORDS:
        return _WORDS[text]
    digits = text.removesuffix("%").rstrip()
    if mark and _GROUPED[mark].fullmatch(digits):
        digits = re.sub(rf"[^\d{mark}+-]", "", digits)
    if "_" in digits or (mark == "," and "." in digits):
        return None
    try:
        value = float(digits.replace(",", ".") if mark == "," else digits)
    except ValueError:
        return None
    return value / 100 if text.endswith("%") else value


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark under which more of the cells are numbers."""
    marked = [cell for cell in cells if "," in cell or "." in cell]
    point, comma = (sum(to_number(cell, mark) is not None for cell in marked) for mark in ".,")
    return None if point == comma else "." if point > comma else ","
