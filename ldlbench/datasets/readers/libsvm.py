"""LIBSVM and extreme-classification text: `label,label index:value index:value`."""

import re

import numpy as np

from ldlbench.datasets.limits import check_size
from ldlbench.datasets.raw import Raw
from ldlbench.datasets.readers.common import sparse_rows
from ldlbench.datasets.readers.text import lines_of, numbers
from ldlbench.errors import UserError

_START = re.compile(r"(?:[-+]?\d+, ?)*[-+]?\d*[ \t]+\d+:[^\s:,;]+(?!\S)")
_LABELS = re.compile(r"(?:\d+(?:\s*,\s*\d+)*+,?(?!\S))?", re.ASCII)
_PAIR = re.compile(r"\d+:[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|nan|inf)", re.ASCII)
_HEADER = re.compile(r"(\d+)\s+(\d+)\s+(\d+)")


def recognises(text: str) -> bool:
    # Unlike a time of day in a table, the first pair follows nothing but labels.
    return ":" in (head := text[:100_000]) and any(map(_START.match, lines_of(head)))


def read(text: str) -> Raw:
    lines = [
        (number, line.partition("#")[0].strip())
        for number, line in enumerate(lines_of(text), start=1)
        if not line.lstrip().startswith("#")
    ]
    filled = [(number, line) for number, line in lines if line]
    n_features = n_labels = None
    if header := _HEADER.fullmatch(filled[0][1]):
        n_rows, n_features, n_labels = map(int, header.groups())
        check_size("the features that its header claims", (n_rows, n_features), sparse=True)
        check_size("the labels that its header claims", (n_rows, n_labels))
        below = [line for line in lines if line[0] > filled[0][0]]
        # A row with no label and no feature is an empty line; only the header can tell.
        filled = below if len(below) == n_rows else filled[1:]
        if len(filled) != n_rows:
            raise UserError(f"its header says {n_rows} rows, but it has {len(filled)}")

    labels, entries = [], []
    for _, line in filled:
        end = found.end() if (found := _LABELS.match(line)) else 0
        labels.append(line[:end].replace(",", " ").split())
        entries.append(line[end:])
    counts = [row.count(":") for row in entries]
    try:
        pairs = numbers(
            "\n".join(entries).replace("\t", " ").replace(" ", "\n"), ":", (sum(counts), 2)
        )
    except ValueError as error:
        for (number, line), row in zip(filled, entries, strict=True):
            if not all(map(_PAIR.fullmatch, row.split())):
                problem = f"line {number} is not 'label,label index:value …': {line[:60]!r}"
                raise UserError(problem) from None
        raise UserError(f"damaged, or not LIBSVM text ({error})") from error
    first = 0 if header or not pairs[:, 0].all() else 1
    X = sparse_rows("feature", counts, pairs[:, 0] - first, pairs[:, 1], n_features)
    present = np.array([label for row in labels for label in row], dtype=float)
    Y = sparse_rows("label", list(map(len, labels)), present, np.ones(len(present)), n_labels)
    kind = "extreme-classification text" if header else "LIBSVM text"
    return Raw(X, Y, f"{kind}; labels count from 0 and features from {first}")
