"""ML-kNN (Zhang and Zhou, Pattern Recognition 2007)."""

import numpy as np

from ldlbench.arrays import Array
from ldlbench.estimators.base import MultiLabelEstimator, ever_observed
from ldlbench.estimators.parameters import Count, Positive
from ldlbench.estimators.solvers.distances import Points, nearest, sum_over
from ldlbench.estimators.solvers.rows import Rows


class MLKNN(MultiLabelEstimator):
    """The posterior of each label, given how many of the k nearest rows have it.

    A neighbour whose label is missing counts as not having it.
    """

    k: Count = 10
    smoothing: Positive = 1.0

    def learn(self, train: Rows) -> None:
        self.points_, self.positives_ = train.shared(Points), (train.Y == 1).astype(np.int32)
        neighbours = nearest(train, self.points_, self.k, skip_self=True)
        self.k_, n_labels, s = neighbours.shape[1], train.Y.shape[1], self.smoothing
        cells = self._cells(neighbours)

        def joint(value: int) -> Array:
            counts = np.bincount(cells[train.Y == value], minlength=n_labels * (self.k_ + 1))
            counts = counts.reshape(n_labels, -1)
            totals = counts.sum(axis=1, keepdims=True)
            return (s + totals) * (s + counts) / (s * (self.k_ + 1) + totals)

        positive, negative = joint(1), joint(0)
        observed = ever_observed(train.Y)
        self.posterior_ = positive / (positive + negative) * observed[:, None]

    def infer(self, new: Rows) -> Array:
        return self.posterior_.ravel()[self._cells(nearest(new, self.points_, self.k_))]

    def _cells(self, neighbours: Array) -> Array:
        """Return each entry's place in a flat table of labels by neighbour counts."""
        counts = sum_over(neighbours, self.positives_)
        return counts + (self.k_ + 1) * np.arange(counts.shape[1])
