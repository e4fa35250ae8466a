"""Euclidean distances: nearest neighbours and k-means groups."""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import row_norms

from ldlbench.arrays import Array, Matrix, dense
from ldlbench.estimators.solvers.rows import Rows

_BLOCK = 2**20  # distances held at a time
_USUAL_NEIGHBOURS = 64  # one search serves every k up to this


class Points:
    """Training rows that a fitted model measures distances to."""

    def __init__(self, rows: Rows) -> None:
        self.X, self.squares = rows.X, row_norms(rows.X, squared=True)

    def squared_distances(self, X: Matrix) -> Iterator[Array]:
        """Yield the squared distances from the rows of X, a block of rows at a time."""
        height = max(1, _BLOCK // max(self.X.shape))
        for start in range(0, X.shape[0], height):
            block = X[start : start + height]
            if sparse.issparse(self.X):
                squares = np.ascontiguousarray((self.X @ (-2 * dense(block.T))).T)
            else:
                squares = (-2 * block) @ self.X.T
            squares += self.squares
            squares += row_norms(block, squared=True)[:, None]
            yield squares


def nearest(rows: Rows, points: Points, k: int, *, skip_self: bool = False) -> Array:
    """Return the indices of each row's k nearest points. Ties go to the lower index."""
    available = points.X.shape[0] - skip_self
    searched = min(max(k, _USUAL_NEIGHBOURS), available)
    return rows.shared(_nearest, points, searched, skip_self)[:, :k]


def _nearest(rows: Rows, points: Points, k: int, skip_self: bool) -> Array:
    found, done = [], 0
    for squares in points.squared_distances(rows.X):
        if skip_self:
            np.fill_diagonal(squares[:, done:], np.inf)
        close = np.flatnonzero(squares <= np.partition(squares, k - 1, axis=1)[:, k - 1, None])
        row, column = np.divmod(close, squares.shape[1])
        ordered = column[np.lexsort((squares.ravel()[close], row))]
        found.append(ordered[np.searchsorted(row, np.arange(len(squares)))[:, None] + np.arange(k)])
        done += len(squares)
    return np.vstack(found)


def sum_over(neighbours: Array, values: Array) -> Array:
    """Sum the rows of `values` over each row's neighbours."""
    n, k = neighbours.shape
    ones = np.ones(n * k, values.dtype)
    links = sparse.csr_array((ones, neighbours.ravel(), k * np.arange(n + 1)), (n, len(values)))
    return links @ values


def feature_groups(rows: Rows, count: int, seed: int | None) -> Array:
    return _k_means(rows.X, count, seed).labels_


def label_groups(rows: Rows, count: int, seed: int | None) -> KMeans:
    return _k_means(rows.Y, count, seed)


def _k_means(X: Matrix, count: int, seed: int | None) -> KMeans:
    if sparse.issparse(X):  # scikit-learn's k-means takes only 32-bit indices
        X = sparse.csr_array((X.data, *sparse.safely_cast_index_arrays(X)), X.shape)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # empty groups
        return KMeans(min(count, X.shape[0]), max_iter=15, random_state=seed).fit(X)
