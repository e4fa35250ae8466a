"""LLSF: label-specific features (Huang, Li, Huang and Wu, ICDM 2015)."""

import numpy as np

from ldlbench.arrays import Array
from ldlbench.estimators.base import MultiLabelEstimator
from ldlbench.estimators.multilabel.proximal import (
    Moments,
    extrapolated,
    momenta,
    ridge_start,
    soft_threshold,
    spectral_norm,
)
from ldlbench.estimators.parameters import Count, NonNegative, Positive
from ldlbench.estimators.solvers.rows import Rows


class LLSF(MultiLabelEstimator):
    """Lowers ½‖XW − Y‖² + (alpha/2) tr(R WᵀW) + beta‖W‖₁, R being 1 − the labels' cosines.

    That objective can be unbounded below, so the start (ridge with weight `gamma`) and the
    stopping rule are the authors'. Missing labels count as 0.
    """

    alpha: NonNegative = 2.0**-5
    beta: NonNegative = 2.0**-3
    gamma: Positive = 0.1
    max_iter: Count = 100
    tol: Positive = 1e-4

    def learn(self, train: Rows) -> None:
        data = train.shared(Moments)
        nudged = data.Y + np.finfo(float).eps  # an empty label then acts as a constant one
        nudged /= np.linalg.norm(nudged, axis=0)
        R = (self.alpha * (1 - nudged.T @ nudged)).astype(np.float32)
        lipschitz = (2 * data.xx_norm**2 + 2 * spectral_norm(R) ** 2) ** 0.5 or 1.0

        def gradient_at(W: Array) -> Array:
            gradient = data.times_xx(W)
            gradient += R @ W
            gradient -= data.yx
            return gradient

        W = train.shared(ridge_start, self.gamma)
        # A gradient step is linear in W, so it can be extrapolated with no further product.
        stepped = last_stepped = W - gradient_at(W) / lipschitz
        monitored = np.inf
        for momentum in momenta(self.max_iter):
            W = soft_threshold(extrapolated(stepped, last_stepped, momentum), self.beta / lipschitz)
            gradient = gradient_at(W)
            stepped, last_stepped = W - gradient / lipschitz, stepped
            smooth = float(np.vdot(W, gradient - data.yx)) + float(data.yy.trace())
            monitored, before = smooth + self.beta * np.count_nonzero(W != 0), monitored
            if abs(before - monitored) <= self.tol or monitored <= 0:
                break
        self.coef_ = W.astype(float)

    def infer(self, new: Rows) -> Array:
        return new.X @ self.coef_.T
