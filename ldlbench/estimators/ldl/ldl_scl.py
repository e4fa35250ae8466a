"""LDL-SCL (Jia, Li, Zheng, Li and Huang, IEEE TKDE 2021)."""

from functools import partial

import numpy as np
from scipy.special import softmax

from ldlbench.arrays import Array
from ldlbench.estimators.base import DistributionEstimator
from ldlbench.estimators.ldl import terms
from ldlbench.estimators.ldl.softmax import through_softmax
from ldlbench.estimators.ldl.terms import Truth
from ldlbench.estimators.parameters import Count, CountOrZero, NonNegative, Positive, Seed
from ldlbench.estimators.solvers.distances import label_groups
from ldlbench.estimators.solvers.features import beside
from ldlbench.estimators.solvers.least_squares import fit_ridge
from ldlbench.estimators.solvers.linear import Linear, fit_linear
from ldlbench.estimators.solvers.rows import Rows


class LDLSCL(DistributionEstimator):
    """Gives each training row a code c ≥ 0 over the k-means centres q of the distributions.

    With P = softmax(XW + CV), alternates between (W, V) and C to lower

        KL(D, P) + lambda1‖W‖² + lambda2‖V‖² + lambda3 Σ_i Σ_g C_ig ‖p_i − q_g‖²

    New rows get their codes by regression on X, with the ridge weight `code_ridge`.
    """

    lambda1: Positive = 1e-3
    lambda2: Positive = 1e-3
    lambda3: NonNegative = 1e-3
    n_groups: CountOrZero = 5
    code_ridge: NonNegative = 0.0
    n_rounds: Count = 2
    random_state: Seed = 0

    def learn(self, train: Rows) -> None:
        settings = (self.lambda1, self.lambda2, self.lambda3, self.n_groups, self.n_rounds)
        W, V, codes = train.shared(_alternate, *settings, self.random_state)
        through_codes = fit_ridge(train, codes.T @ V.T, self.code_ridge, tol=1e-4, once=True)
        self.model_ = Linear(W + through_codes.coef, through_codes.intercept)

    def infer(self, new: Rows) -> Array:
        return softmax(self.model_(new.X), axis=1)


def coded_loss(
    truth: Truth, codes: Array, centres: Array, weight: float, P: Array, G: Array
) -> float:
    """KL(D, P) + weight · Σ_i Σ_g C_ig ‖p_i − q_g‖², for m×n codes and m×l centres."""
    G += 2 * weight * (codes.sum(axis=0) * P - centres.T @ codes)
    return terms.kl(truth, P, G) + weight * float(np.vdot(codes, _distances(P, centres)))


def _distances(P: Array, centres: Array) -> Array:
    return (P * P).sum(axis=0) - 2 * centres @ P + np.vecdot(centres, centres)[:, None]


def _alternate(
    train: Rows,
    lambda1: float,
    lambda2: float,
    lambda3: float,
    m: int,
    rounds: int,
    seed: int | None,
) -> tuple[Array, Array, Array]:
    (n, d), n_labels, truth = train.X.shape, train.Y.shape[1], train.shared(Truth)
    centres, codes = np.zeros((0, n_labels), np.float32), np.zeros((0, n), np.float32)
    if m:
        groups = train.shared(label_groups, m, seed)
        centres = groups.cluster_centers_.astype(np.float32)
        codes = (groups.labels_ == np.arange(len(centres))[:, None]).astype(np.float32)
    stretch = np.sqrt(lambda1 / lambda2)  # lets one ridge weight serve W and V
    model = Linear.constant(np.zeros(n_labels), d + len(centres))
    for remaining in reversed(range(rounds if m else 1)):
        joined = Rows(beside(train.X, stretch * codes.T))
        loss = partial(through_softmax, partial(coded_loss, truth, codes, centres, lambda3))
        model = fit_linear(
            joined,
            loss,
            model,
            ridge=2 * lambda1,
            curvature=1 / n_labels,
            fit_intercept=False,
            tol=1e-3,
        )
        V = stretch * model.coef[:, d:]
        if remaining:  # one projected gradient step, short enough for any row's curvature
            P = np.ascontiguousarray(model(joined.X).T, np.float32)
            gradient = V.T @ loss(P)[1] + lambda3 * _distances(P, centres)
            steepest = np.linalg.norm(V - V.mean(axis=0), 2) ** 2 * P.max(axis=0)
            codes = (codes - gradient / (steepest + 1e-6)).clip(0).astype(np.float32)
    return model.coef[:, :d], V, codes
