"""AA-kNN (Geng, IEEE TKDE 2016)."""

from ldlbench.arrays import Array
from ldlbench.estimators.base import DistributionEstimator
from ldlbench.estimators.parameters import Count
from ldlbench.estimators.solvers.distances import Points, nearest, sum_over
from ldlbench.estimators.solvers.rows import Rows


class AAKNN(DistributionEstimator):
    """Predicts the mean distribution of the k nearest training rows."""

    k: Count = 5

    def learn(self, train: Rows) -> None:
        self.points_, self.degrees_ = train.shared(Points), train.Y

    def infer(self, new: Rows) -> Array:
        neighbours = nearest(new, self.points_, self.k)
        return sum_over(neighbours, self.degrees_) / neighbours.shape[1]
