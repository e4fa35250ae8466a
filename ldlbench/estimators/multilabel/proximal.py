"""Pieces of the accelerated proximal-gradient loop that LLSF and LSML share."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse.linalg import svds

from ldlbench.arrays import Array
from ldlbench.estimators.solvers.features import Features
from ldlbench.estimators.solvers.least_squares import fit_ridge
from ldlbench.estimators.solvers.rows import Rows


class Moments:
    """All that the loops need of the data, with missing labels as 0. Weights are l×d."""

    def __init__(self, train: Rows) -> None:
        self.Y = np.nan_to_num(train.Y)
        features = Features(train, False)
        self.xx, self.yy = features.gram, (self.Y.T @ self.Y).astype(np.float32)
        self.yx = features.pull_back(self.Y.T.astype(np.float32))
        self.xx_norm = spectral_norm(self.xx)


def ridge_start(train: Rows, weight: float) -> Array:
    Y = train.shared(Moments).Y
    return fit_ridge(train, Y, weight, fit_intercept=False).coef.astype(np.float32)


def momenta(count: int) -> Iterator[float]:
    previous = current = 1.0
    for _ in range(count):
        yield (previous - 1) / current
        previous, current = current, (1 + (1 + 4 * current**2) ** 0.5) / 2


def soft_threshold(A: Array, by: float) -> Array:
    return A - A.clip(-by, by)


def spectral_norm(A: Array) -> float:
    if min(A.shape) <= 100 or not A.any():
        return float(np.linalg.norm(A, 2))
    return float(svds(A, k=1, tol=1e-3, return_singular_vectors=False, rng=0)[0])
