"""SA-IIS (Geng, Yin and Zhou, IEEE TPAMI 2013)."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from ldlbench.arrays import Array
from ldlbench.estimators.base import DistributionEstimator
from ldlbench.estimators.ldl.terms import Truth
from ldlbench.estimators.parameters import Count
from ldlbench.estimators.solvers.features import Features
from ldlbench.estimators.solvers.rows import Rows


class SAIIS(DistributionEstimator):
    """Minimises KL(D, P) by improved iterative scaling.

    Each round takes one bounded Newton step on every weight's scaling equation, where the
    paper solves it. The steps are small enough for the two to agree closely.
    """

    max_iter: Count = 200

    def learn(self, train: Rows) -> None:
        features, truth = train.shared(Features, False), train.shared(Truth)
        magnitudes, longest = train.shared(_magnitudes)
        done, W = train.warm.get(SAIIS, (0, None))
        if W is None or done > self.max_iter:
            done, W = 0, np.zeros((len(truth.D), features.d), np.float32)
        for _ in range(done, self.max_iter):
            P = softmax(features.scores(W), axis=0)
            step = features.pull_back(truth.D - P) / (magnitudes.pull_back(P) + 1e-30)
            W = W + step.clip(-1 / longest, 1 / longest)
        train.warm[SAIIS] = self.max_iter, W
        self.coef_ = W.astype(float)

    def infer(self, new: Rows) -> Array:
        return softmax(new.X @ self.coef_.T, axis=1)


def _magnitudes(train: Rows) -> tuple[Features, float]:
    """Return |X_ik|·s_i, where s_i = Σ_k |X_ik|, and the largest s_i."""
    absolute = abs(train.X)
    lengths = absolute.sum(axis=1)
    return Features(Rows(sparse.diags_array(lengths) @ absolute), False), float(lengths.max()) or 1
