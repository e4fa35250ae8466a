"""Limits on size, checked against a file's header before memory is spent on it."""

from math import prod

from ldlbench.errors import UserError

MAX_SIDE = 5_000_000  # rows, features or labels
MAX_VALUES = 500_000_000  # in a dense matrix, which the labels always are
MAX_TEXT_BYTES = 2_000_000_000


def check_size(what: str, shape: tuple[int, ...], *, sparse: bool = False) -> None:
    size = "×".join(f"{side:,}" for side in shape)
    if max(shape, default=0) > MAX_SIDE:
        raise UserError(f"{what}: {size} is past the limit of {MAX_SIDE:,} rows or columns")
    if not sparse:
        check_values(what, prod(map(int, shape)))


def check_text(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise UserError(f"the file is past the limit of {MAX_TEXT_BYTES:,} bytes of text")


def check_values(what: str, count: int) -> None:
    if count > MAX_VALUES:
        raise UserError(f"{what}: {count:,} values are past the limit of {MAX_VALUES:,}")
