"""IncomLDL (Xu and Zhou, IJCAI 2017)."""

import numpy as np

from ldlbench.arrays import Array
from ldlbench.estimators.base import DistributionEstimator
from ldlbench.estimators.parameters import Count, NonNegative
from ldlbench.estimators.solvers.least_squares import fit_ridge
from ldlbench.estimators.solvers.rows import Rows


class IncomLDL(DistributionEstimator):
    """Learns from incomplete distributions, where NaN marks a missing degree.

    Minimises ½‖Ω ⊙ (XW − D)‖² + rank_weight‖XW‖_* by ADMM, with the rows of XW on the
    simplex. `ridge` penalises the regression step.
    """

    rank_weight: NonNegative = 1e-3
    ridge: NonNegative = 0.0
    max_iter: Count = 100

    takes_missing_labels = True

    def learn(self, train: Rows) -> None:
        D = np.ascontiguousarray(train.Y.T)
        weights, D = 1.0 + ~np.isnan(D), np.nan_to_num(D)
        Z, multipliers = np.zeros((2, *D.shape))
        absolute = 1e-4 * np.sqrt(D.size)
        for _ in range(self.max_iter):
            M = onto_simplex((D + Z - multipliers) / weights, 1 / weights)
            self.model_ = fit_ridge(train, M.T, self.ridge, fit_intercept=False, tol=1e-4)
            F = np.ascontiguousarray(self.model_(train.X).T)
            Z, previous = shrink_singular_values(F + multipliers, self.rank_weight), Z
            multipliers += F - Z
            primal, dual = np.linalg.norm(F - Z), np.linalg.norm(Z - previous)
            if primal <= absolute + 1e-2 * np.linalg.norm(
                F
            ) and dual <= absolute + 1e-2 * np.linalg.norm(multipliers):
                break

    def infer(self, new: Rows) -> Array:
        F = self.model_(new.X).T
        return onto_simplex(F, np.ones_like(F)).T


def onto_simplex(A: Array, give: Array) -> Array:
    """Return [A − θ·give]₊, with the θ for each column that makes it sum to 1."""
    active = np.ones(A.shape, dtype=bool)
    while True:  # each pass drops at least one entry
        theta = ((A * active).sum(axis=0) - 1) / (give * active).sum(axis=0)
        moved = A - theta * give
        if not (dropped := active & (moved < 0)).any():
            return moved * active + 0.0
        active &= ~dropped


def shrink_singular_values(A: Array, by: float) -> Array:
    squares, vectors = np.linalg.eigh(A @ A.T)
    kept = (1 - by / np.sqrt(squares.clip(1e-30))).clip(0)
    return (vectors * kept) @ vectors.T @ A
