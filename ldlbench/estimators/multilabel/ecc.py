"""Ensembles of classifier chains (Read, Pfahringer, Holmes and Frank, Machine Learning 2011)."""

import numpy as np
from scipy.special import expit

from ldlbench.arrays import Array, Matrix
from ldlbench.estimators.base import MultiLabelEstimator, ever_observed
from ldlbench.estimators.parameters import Count, Positive, Seed
from ldlbench.estimators.solvers.binary import LOGISTIC, fit_classifiers
from ldlbench.estimators.solvers.features import beside
from ldlbench.estimators.solvers.linear import Linear
from ldlbench.estimators.solvers.rows import Rows


class ECC(MultiLabelEstimator):
    """Averages chains of logistic models, each with its own label order and bootstrap sample.

    A link sees X and the earlier labels: their true values in training, and the chain's own
    0/1 predictions where those are missing and for new rows.
    """

    C: Positive = 1.0
    n_chains: Count = 10
    tol: Positive = 1e-3
    random_state: Seed = 0

    def learn(self, train: Rows) -> None:
        rng, (n, n_labels) = np.random.default_rng(self.random_state), train.Y.shape
        self.orders_ = [rng.permutation(n_labels) for _ in range(self.n_chains)]
        self.chains_ = [
            self._chain(
                train.X, train.Y[:, order], np.bincount(rng.integers(n, size=n), minlength=n)
            )
            for order in self.orders_
        ]
        self.observed_ = ever_observed(train.Y)

    def _chain(self, X: Matrix, Y: Array, draws: Array) -> Linear:
        X, Y, draws = X[draws > 0], Y[draws > 0], draws[draws > 0, None]
        d, n_labels, missing = X.shape[1], Y.shape[1], np.isnan(Y)
        chain, inputs = Linear.constant(np.zeros(n_labels), d + n_labels), np.nan_to_num(Y)
        # Links wait only for earlier labels that must be filled in; the others are fitted together.
        for links in np.split(np.arange(n_labels), np.flatnonzero(missing[:, :-1].any(axis=0)) + 1):
            last = links[-1]
            seen = ~missing[:, links].all(axis=1)
            joined, known = beside(X, inputs[:, :last]), Y[:, links]
            if seen.any():
                allowed = (np.arange(-d, last) < links[:, None]).astype(np.float32)
                positive, negative = ((draws * (known == value))[seen] for value in (1, 0))
                model = fit_classifiers(
                    Rows(joined[seen]),
                    LOGISTIC,
                    positive,
                    negative,
                    self.C,
                    tol=self.tol,
                    allowed=allowed,
                )
                chain.coef[links, : d + last], chain.intercept[links] = model.coef, model.intercept
            guess = joined @ chain.coef[last, : d + last] + chain.intercept[last] > 0
            inputs[:, last] += missing[:, last] & guess
        return chain

    def infer(self, new: Rows) -> Array:
        n, d = new.X.shape
        total = np.zeros((len(self.observed_), n))
        for order, chain in zip(self.orders_, self.chains_, strict=True):
            Z = np.ascontiguousarray((new.X @ chain.coef[:, :d].T + chain.intercept).T)
            for link in range(len(order) - 1):
                Z[link + 1 :, Z[link] > 0] += chain.coef[link + 1 :, d + link, None]
            total[order] += expit(Z)
        return total.T * self.observed_ / self.n_chains
