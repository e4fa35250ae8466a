"""Pieces of the accelerated proximal-gradient loop that LLSF and LSML share."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse.linalg import svds

from ldlbench.arrays import Array, Matrix, dense
from ldlbench.estimators.solvers.features import Features
from ldlbench.estimators.solvers.least_squares import fit_ridge, ridge_features
from ldlbench.estimators.solvers.rows import Rows


class Moments:
    """All that the loops need of the data, with missing labels as 0. Weights are l×d."""

    def __init__(self, train: Rows) -> None:
        self.Y = np.nan_to_num(train.Y)
        self._features = features = train.shared(Features, False)
        # One dense product with XᵀX, or two with X, which are slower an entry if it is sparse.
        small = features.d**2 < (12 if features.is_sparse else 2) * train.X.size
        self._xx = ridge_features(train, False).gram.astype(np.float32) if small else None
        self.yy = (self.Y.T @ self.Y).astype(np.float32)
        self.yx = features.pull_back(self.Y.T.astype(np.float32))
        self.yx_norm, self.yy_norm = spectral_norm(self.yx), spectral_norm(self.yy)
        self.xx_norm = spectral_norm(train.X) ** 2 if self._xx is None else spectral_norm(self._xx)

    def times_xx(self, W: Array) -> Array:
        if self._xx is None:
            return self._features.pull_back(self._features.scores(W))
        return W @ self._xx


def ridge_start(train: Rows, weight: float) -> Array:
    Y = train.shared(Moments).Y
    start = fit_ridge(train, Y, weight, fit_intercept=False, tol=1e-4, once=True)
    return start.coef.astype(np.float32, order="C")


def momenta(count: int) -> Iterator[float]:
    previous = current = 1.0
    for _ in range(count):
        yield (previous - 1) / current
        previous, current = current, (1 + (1 + 4 * current**2) ** 0.5) / 2


def extrapolated(now: Array, before: Array, momentum: float) -> Array:
    ahead = now - before
    ahead *= momentum
    ahead += now
    return ahead


def soft_threshold(A: Array, by: float) -> Array:
    """Shrink A towards 0, in place."""
    A -= A.clip(-by, by)
    return A


def spectral_norm(A: Matrix) -> float:
    if not (size := float(abs(A).max())):
        return 0.0
    A = A / size  # its square must fit in single precision
    if min(A.shape) <= 100:
        return size * float(np.linalg.norm(dense(A), 2))
    return size * float(svds(A, k=1, tol=1e-3, return_singular_vectors=False, rng=0)[0])
