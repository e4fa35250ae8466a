"""Baselines that ignore the features. A method that does not beat them has learned nothing."""

import numpy as np

from ldlbench.arrays import Array
from ldlbench.estimators.base import (
    DistributionEstimator,
    Estimator,
    MultiLabelEstimator,
    observed_means,
    one_hot,
)
from ldlbench.estimators.solvers.rows import Rows


class _LabelMeans(Estimator):
    takes_missing_labels = True

    def learn(self, train: Rows) -> None:
        self.prediction_ = observed_means(train.Y)

    def infer(self, new: Rows) -> Array:
        return np.tile(self.prediction_, (new.X.shape[0], 1))


class LabelFrequencies(_LabelMeans, MultiLabelEstimator):
    """Scores each label by its share of positives."""


class MeanDistribution(_LabelMeans, DistributionEstimator):
    """Predicts the mean of the training distributions."""

    def learn(self, train: Rows) -> None:
        means = observed_means(train.Y) + 1e-300
        self.prediction_ = means / means.sum()


class MajorityLabel(_LabelMeans, DistributionEstimator):
    """Picks the label that is most often on top. A missing degree counts as its label's mean."""

    gives_distribution = False

    def learn(self, train: Rows) -> None:
        filled = np.where(np.isnan(train.Y), observed_means(train.Y), train.Y)
        self.prediction_ = one_hot(one_hot(filled).sum(axis=0, keepdims=True))[0]
