"""Multi-label metrics. Y is the n×l truth: 0, 1, or NaN for an entry that is left out.

Each function returns the values that are then averaged: one a row, a label, or in all.
"""

from functools import cached_property

import numpy as np

from ldlbench.arrays import Array
from ldlbench.metrics.distribution import ratio


class Ranking:
    """Where each positive label stands in its row, with ties counted against it.

    Covers the rows that have both a positive and a negative label.
    """

    def __init__(self, Y: Array, S: Array) -> None:
        self._scores, self._width = np.ascontiguousarray(S), Y.shape[1]
        # Positives are few, so all else is worked out from a list of them.
        self._others = np.flatnonzero(np.not_equal(Y, 0, order="C"))
        self._places = self._others[Y.ravel()[self._others] == 1]
        positives = np.bincount(self._places // self._width, minlength=len(Y))
        negatives = self._width - np.bincount(self._others // self._width, minlength=len(Y))
        self._usable = (positives > 0) & (negatives > 0)
        self.positives, self.negatives = positives[self._usable], negatives[self._usable]
        self._places = self._places[np.repeat(self._usable, positives)]
        self._values = self._scores.ravel()[self._places]

    @cached_property
    def negatives_above(self) -> Array:
        table = self._scores.astype(float)
        table.ravel()[self._others] = -np.inf
        return _at_least(table, self._places // self._width, self._values)

    @cached_property
    def positives_above(self) -> Array:
        filled = np.arange(self.positives.max(initial=1)) < self.positives[:, None]
        table = np.full(filled.shape, -np.inf)
        table[filled] = self._values
        return _at_least(table, np.repeat(np.arange(len(table)), self.positives), self._values)

    def negatives_above_one(self, pick: np.ufunc) -> Array:
        """Count for each row's lowest or highest positive alone, which needs no sorting."""
        bar = np.zeros(len(self._scores), self._scores.dtype)
        bar[self._usable] = self.per_row(pick, self._values)
        above = self._scores >= bar[:, None]
        above.ravel()[self._others] = False
        return np.bitwise_count(np.packbits(above, axis=1)).sum(axis=1, dtype=int)[self._usable]

    def per_row(self, reduce: np.ufunc, values: Array) -> Array:
        return reduce.reduceat(values, np.cumsum(self.positives) - self.positives)


def _at_least(table: Array, rows: Array, values: Array) -> Array:
    """For each value, count the entries in its row of `table` that are as high or higher."""
    table.sort(axis=1)
    flat, width = table.ravel(), table.shape[1]
    low, span = rows * width, width
    while span > 1:  # one binary search for all the values at once
        half = span // 2
        low += half * (flat[low + half - 1] < values)
        span -= half
    return (rows + 1) * width - low - (flat[low] < values)


def ranking_loss(r: Ranking) -> Array:
    return r.per_row(np.add, r.negatives_above) / (r.positives * r.negatives)


def auc(r: Ranking) -> Array:
    return 1 - ranking_loss(r)


def coverage(r: Ranking) -> Array:
    return r.negatives_above_one(np.minimum) + r.positives - 1


def average_precision(r: Ranking) -> Array:
    precision = r.positives_above / (r.positives_above + r.negatives_above)
    return r.per_row(np.add, precision) / r.positives


def one_error(r: Ranking) -> Array:
    return r.negatives_above_one(np.maximum) > 0


def macro_auc(Y: Array, S: Array) -> Array:
    return auc(Ranking(Y.T, S.T))


def hamming_loss(Y: Array, H: Array) -> Array:
    return (Y != H)[~np.isnan(Y)]


def subset_accuracy(Y: Array, H: Array) -> Array:
    missing = np.isnan(Y)
    return (missing | (Y == H)).all(axis=1)[~missing.all(axis=1)]


def micro_f1(Y: Array, H: Array) -> Array:
    return example_f1(Y.reshape(1, -1), H.reshape(1, -1))


def macro_f1(Y: Array, H: Array) -> Array:
    return example_f1(Y.T, H.T)


def example_f1(Y: Array, H: Array) -> Array:
    known = ~np.isnan(Y)
    true, predicted = Y == 1, known & (H == 1)
    hits = (true & predicted).sum(axis=1)
    return ratio(2 * hits, true.sum(axis=1) + predicted.sum(axis=1))[known.any(axis=1)]
