"""LLSF: label-specific features (Huang, Li, Huang and Wu, ICDM 2015)."""

import numpy as np

from ldlbench.arrays import Array
from ldlbench.estimators.base import MultiLabelEstimator
from ldlbench.estimators.multilabel.proximal import (
    Moments,
    momenta,
    ridge_start,
    soft_threshold,
    spectral_norm,
)
from ldlbench.estimators.parameters import (
    Count,
    NonNegative,
    Positive,
)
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
        W = previous = train.shared(ridge_start, self.gamma)
        # The gradient is linear, so the one at the extrapolated point needs no product.
        gradient = previous_gradient = data.times_xx(W) + R @ W - data.yx
        monitored = np.inf
        for momentum in momenta(self.max_iter):
            ahead = W + momentum * (W - previous)
            slope = gradient + momentum * (gradient - previous_gradient)
            W, previous = soft_threshold(ahead - slope / lipschitz, self.beta / lipschitz), W
            gradient, previous_gradient = data.times_xx(W) + R @ W - data.yx, gradient
            smooth = float(np.vdot(W, gradient - data.yx)) + float(data.yy.trace())
            monitored, before = smooth + self.beta * np.count_nonzero(W != 0), monitored
            if abs(before - monitored) <= self.tol or monitored <= 0:
                break
        self.coef_ = W.astype(float)

    def infer(self, new: Rows) -> Array:
        return new.X @ self.coef_.T
