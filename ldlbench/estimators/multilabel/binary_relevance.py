"""Binary relevance: one linear classifier a label, on the rows where it is observed."""

from scipy.special import expit

from ldlbench.arrays import Array
from ldlbench.estimators.base import MultiLabelEstimator, ever_observed
from ldlbench.estimators.parameters import Positive
from ldlbench.estimators.solvers.binary import LOGISTIC, SVM, Classifier, fit_classifiers
from ldlbench.estimators.solvers.rows import Rows


class _BinaryRelevance(MultiLabelEstimator):
    C: Positive = 1.0
    tol: Positive = 1e-4

    def _fit_all(self, train: Rows, kind: Classifier) -> None:
        start = train.warm.get(kind)
        self.model_ = fit_classifiers(
            train, kind, train.Y == 1, train.Y == 0, self.C, tol=self.tol, start=start
        )
        train.warm[kind] = self.model_


class BRLogistic(_BinaryRelevance):
    """Minimises ½‖w‖² + C Σ ln(1 + exp(−s(w·x + b))) for each label; scores are probabilities."""

    def learn(self, train: Rows) -> None:
        self._fit_all(train, LOGISTIC)
        self.observed_ = ever_observed(train.Y)

    def infer(self, new: Rows) -> Array:
        return expit(self.model_(new.X)) * self.observed_


class BRSVM(_BinaryRelevance):
    """Minimises ½‖w‖² + C Σ [1 − s(w·x + b)]₊² for each label: the squared hinge."""

    cutoff = 0

    def learn(self, train: Rows) -> None:
        self._fit_all(train, SVM)

    def infer(self, new: Rows) -> Array:
        return self.model_(new.X)
