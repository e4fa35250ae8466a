"""Reading option values, which come as text from the command line and files, or as objects."""

import json
import math
import numbers
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from ldlbench.errors import UserError, unknown


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Drop the options that were left out, which click passes as None or ()."""
    return {n: v for n, v in options.items() if not (v is None or (isinstance(v, tuple) and not v))}


def listed(raw: Any) -> list[Any]:
    """Flatten repeated and comma-separated values."""
    if raw is None:
        return []
    if isinstance(raw, str):
        return [part.strip() for part in raw.split(",") if part.strip()]
    if isinstance(raw, Iterable) and not isinstance(raw, Mapping | type):
        return [part for each in raw for part in listed(each)]
    return [raw]


def value_of(raw: Any) -> Any:
    """Read text as the flag, number or None that it spells, or else leave it as text."""
    if not isinstance(raw, str):
        return raw.item() if hasattr(raw, "item") else raw
    words = {"true": True, "false": False, "none": None, "null": None}
    for kind in (int, float):
        with suppress(ValueError):
            return kind(raw)
    return words.get(raw.strip().lower(), raw.strip())


def number(option: str, raw: Any, kind: type, low: float, high: float = math.inf) -> Any:
    """Return a whole number from `low` to `high`, or a fraction above `low` and up to `high`."""
    value, whole = value_of(raw), kind is int
    is_number = isinstance(value, numbers.Integral if whole else numbers.Real)
    if (
        not is_number
        or isinstance(value, bool)
        or not low <= value <= high
        or (not whole and value == low)
    ):
        wanted = f"a whole number of at least {low}" if whole else f"a number above {low}"
        limit = f" and at most {high}" if high < math.inf else ""
        raise UserError(f"{option} must be {wanted}{limit}, not {raw!r}")
    return kind(value)


def choice(option: str, raw: Any, choices: Iterable[str]) -> str:
    if str(raw).lower() not in choices:
        raise unknown(option, str(raw), choices)
    return str(raw).lower()


def settings_of(raw: Any) -> dict[str, Any]:
    """Read `NAME=VALUE` texts, or a mapping."""
    return {name: _storable(name, value) for name, value in _pairs("set", raw)}


def grid_of(raw: Any) -> dict[str, tuple[Any, ...]]:
    """Read `NAME=V1,V2` texts, or a mapping."""
    grid = {}
    for name, values in _pairs("grid", raw):
        several = isinstance(values, Iterable) and not isinstance(values, str)
        grid[name] = tuple(_storable(name, v) for v in (values if several else listed(values)))
        if not grid[name]:
            raise UserError(f"the grid for {name} has no values")
    return grid


def _pairs(option: str, raw: Any) -> Iterable[tuple[str, Any]]:
    if isinstance(raw, Mapping):
        return raw.items()
    pairs = []
    for text in [raw] if isinstance(raw, str) else raw or ():
        name, _, value = str(text).partition("=")
        if not name.strip() or not value.strip():
            raise UserError(f"{option} takes NAME=VALUE, not {text!r}")
        pairs.append((name.strip(), value))
    return pairs


def _storable(name: str, raw: Any) -> Any:
    value = value_of(raw)
    try:
        json.dumps(value)
    except TypeError:
        raise UserError(f"{name} must be a number, text, a flag or a list, not {raw!r}") from None
    return value
