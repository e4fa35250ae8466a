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
        positive, negative = Y == 1, Y == 0
        positives, negatives = positive.sum(axis=1), negative.sum(axis=1)
        usable = (positives > 0) & (negatives > 0)
        self.positives, self.negatives = positives[usable], negatives[usable]
        self._positive = positive & usable[:, None]
        self._rows = np.nonzero(self._positive)[0]
        self._starts = np.cumsum(self.positives) - self.positives
        self._scores, self._values = S, S[self._positive]
        self.negatives_above = self._count_above(negative)

    @cached_property
    def positives_above(self) -> Array:
        return self._count_above(self._positive)

    def per_row(self, reduce: np.ufunc, values: Array) -> Array:
        return reduce.reduceat(values, self._starts)

    def _count_above(self, among: Array) -> Array:
        """For each positive, count the marked labels of its row that score as high or higher."""
        width = among.shape[1]
        ordered = np.ascontiguousarray(np.where(among, self._scores, -np.inf))
        ordered.sort(axis=1)
        flat, low, span = ordered.ravel(), self._rows * width, width
        while span > 1:  # one binary search for all positives at once
            half = span // 2
            low += half * (flat[low + half - 1] < self._values)
            span -= half
        return (self._rows + 1) * width - low - (flat[low] < self._values)


def ranking_loss(r: Ranking) -> Array:
    return r.per_row(np.add, r.negatives_above) / (r.positives * r.negatives)


def auc(r: Ranking) -> Array:
    return 1 - ranking_loss(r)


def coverage(r: Ranking) -> Array:
    return r.per_row(np.maximum, r.negatives_above) + r.positives - 1


def average_precision(r: Ranking) -> Array:
    precision = r.positives_above / (r.positives_above + r.negatives_above)
    return r.per_row(np.add, precision) / r.positives


def one_error(r: Ranking) -> Array:
    return r.per_row(np.minimum, r.negatives_above) > 0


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
