"""A data set, checked and ready for the estimators."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ldlbench.arrays import Array, Matrix, Task


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features and labels, one example a row.

    X is n×d float64: a CSR array if it is mostly zeros, and otherwise a C-ordered array.
    Y is n×l float64: rows that sum to 1, or 0/1 with NaN for a missing label.
    Where the data has its own split, the first `train_rows` rows are its training part.
    `source` is the file and the options it was read with, and is empty for a catalogued set.
    `reading` says how it was read, and `notes` what was changed or left out on the way.
    """

    name: str
    X: Matrix
    Y: Array
    task: Task
    train_rows: int | None = None
    label_names: tuple[str, ...] = ()
    source: str = ""
    reading: str = ""
    notes: tuple[str, ...] = ()

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the contents, whatever the file, its format or the machine."""
        X = self.X
        layout = [self.task, self.train_rows, *X.shape, *self.Y.shape]
        digest = hashlib.sha256(" ".join(map(str, layout)).encode())
        features = [X] if isinstance(X, np.ndarray) else [X.indptr, X.indices, X.data]
        # NaN and zero each have more than one bit pattern.
        for values in [*features, np.where(np.isnan(self.Y), -1, self.Y)]:
            digest.update(np.ascontiguousarray(values + 0.0, dtype="<f8").data)
        return digest.hexdigest()
