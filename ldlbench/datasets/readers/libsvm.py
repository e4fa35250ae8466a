"""LIBSVM and extreme-classification text: `label,label index:value index:value`."""

import re

import numpy as np

from ldlbench.datasets.limits import check_size
from ldlbench.datasets.raw import Raw
from ldlbench.datasets.readers.common import numbers, sparse_rows
from ldlbench.errors import UserError

_NUMBER = r"[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?+|nan|inf)"
_ROW = re.compile(rf"(\d+(?:\s*,\s*\d+)*+,?(?!\S))?((?:\s*+\d++:{_NUMBER}(?!\S))*+)", re.ASCII)
_HEADER = re.compile(r"(\d+)\s+(\d+)\s+(\d+)")


def recognises(text: str) -> bool:
    # Unlike a time of day in a table, the first pair follows nothing but labels.
    return bool(
        re.search(r"(?m)^(?:[-+]?\d+, ?)*[-+]?\d*[ \t]+\d+:[^\s:,;]+(?!\S)", text[:100_000])
    )


def read(text: str) -> Raw:

    lines = [
        (number, line.partition("#")[0].strip())
        for number, line in enumerate(text.removesuffix("\n").split("\n"), start=1)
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

    labels, pairs = [], []
    for number, line in filled:
        if not (row := _ROW.fullmatch(line)):
            raise UserError(f"line {number} is not 'label,label index:value …': {line[:60]!r}")
        labels.append((row[1] or "").replace(",", " ").split())
        pairs.append(row[2])
    counts = [row.count(":") for row in pairs]
    flat = numbers(" ".join(pairs).replace(":", " "), 2 * sum(counts))
    first = 0 if header or not flat[::2].all() else 1
    X = sparse_rows("feature", counts, flat[::2] - first, flat[1::2], n_features)
    present = np.array([label for row in labels for label in row], dtype=float)
    Y = sparse_rows("label", list(map(len, labels)), present, np.ones(len(present)), n_labels)
    kind = "extreme-classification text" if header else "LIBSVM text"
    return Raw(X, Y, f"{kind}; labels count from 0 and features from {first}")
