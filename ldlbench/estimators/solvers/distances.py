"""Euclidean distances: nearest neighbours and k-means groups."""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms

from ldlbench.arrays import Array, Matrix, dense
from ldlbench.estimators.solvers.rows import Rows

_BLOCK = 2**20  # distances held at a time
_WHOLE_UP_TO = 3000  # rows


class Points:
    """Training rows that a fitted model measures distances to."""

    def __init__(self, rows: Rows) -> None:
        self.X, self.squares = rows.X, row_norms(rows.X, squared=True)

    def squared_distances(self, X: Matrix) -> Iterator[tuple[slice, Array]]:
        """Yield slices of the rows of X, each with its squared distances."""
        is_sparse, (n, d) = sparse.issparse(self.X), self.X.shape
        # The product of a matrix with itself takes half the time, but only in one piece.
        whole = X is self.X and not is_sparse and n <= _WHOLE_UP_TO
        for part in gen_batches(X.shape[0], n if whole else 1 + _BLOCK // max(n, d)):
            block = X[part]
            if is_sparse:
                squares = np.ascontiguousarray((self.X @ (-2 * dense(block.T))).T)
            elif whole:
                squares = X @ X.T
                squares *= -2
            else:
                squares = (-2 * block) @ self.X.T
            squares += self.squares
            squares += row_norms(block, squared=True)[:, None]
            yield part, squares


def nearest(rows: Rows, points: Points, k: int, *, skip_self: bool = False) -> Array:
    """Return the indices of each row's k nearest points. Ties go to the lower index."""
    return rows.shared(_Neighbours, points, skip_self).first(k)


class _Neighbours:
    """The widest search so far, which serves every smaller k."""

    def __init__(self, rows: Rows, points: Points, skip_self: bool) -> None:
        self._X, self._points, self._skip_self = rows.X, points, skip_self
        self._found = np.empty((rows.X.shape[0], 0), int)

    def first(self, k: int) -> Array:
        if (k := min(k, self._points.X.shape[0] - self._skip_self)) > self._found.shape[1]:
            self._found = np.empty((len(self._found), k), int)
            for part, squares in self._points.squared_distances(self._X):
                if self._skip_self:
                    np.fill_diagonal(squares[:, part], np.inf)
                self._found[part] = _lowest(squares, k)
        return self._found[:, :k]


def _lowest(values: Array, k: int) -> Array:
    """Return the columns of each row's k lowest values, in order."""
    # The k-th lowest of many groups' minima is a close upper bound, and cheap to find.
    (rows, width), groups = values.shape, min(max(8 * k, 128), values.shape[1])
    minima = values[:, : width - width % groups].reshape(rows, -1, groups).min(axis=1)
    close = np.flatnonzero(values <= np.partition(minima, k - 1, axis=1)[:, k - 1, None])
    row, column = np.divmod(close, width)
    ordered = column[np.lexsort((values.ravel()[close], row))]
    return ordered[np.searchsorted(row, np.arange(rows))[:, None] + np.arange(k)]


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
