"""A linear support vector machine on the top label."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from ldlbench.arrays import Array
from ldlbench.estimators.base import DistributionEstimator, one_hot
from ldlbench.estimators.parameters import Count, Positive, Seed
from ldlbench.estimators.solvers.linear import Linear
from ldlbench.estimators.solvers.rows import Rows


class TopLabelSVM(DistributionEstimator):
    """One label against the rest, each minimising ½‖w‖² + C Σ [1 − s(w·x + b)]₊."""

    C: Positive = 1.0
    max_iter: Count = 1000
    random_state: Seed = 0

    gives_distribution = False

    def learn(self, train: Rows) -> None:
        top, n_labels = train.Y.argmax(axis=1), train.Y.shape[1]
        seen = np.unique(top)
        self.model_ = Linear.constant(np.full(n_labels, -np.inf), train.X.shape[1])
        self.model_.intercept[seen] = 0
        if len(seen) == 1:
            return
        # LinearSVC penalises the intercept. That matters little once X is centred and the
        # constant feature is as long as a row.
        X, mean = train.X, np.zeros(train.X.shape[1])
        if not sparse.issparse(X):
            mean = X.mean(axis=0)
            X = X - mean
        length = float(np.sqrt((X * X).sum() / len(top))) or 1.0
        svm = LinearSVC(
            intercept_scaling=length,
            C=self.C,
            loss="hinge",
            tol=0.1,
            max_iter=self.max_iter,
            random_state=self.random_state,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(X, top)
        fitted = seen[-len(svm.coef_) :]  # two classes share one model, which scores the second
        self.model_.coef[fitted] = svm.coef_
        self.model_.intercept[fitted] = svm.intercept_ - svm.coef_ @ mean

    def infer(self, new: Rows) -> Array:
        return one_hot(self.model_(new.X))
