"""Distance kernels, and the Nyström feature map that turns a linear method into a kernel one.

With r the distance over the mean distance between training rows, `rbf` is exp(−γr²) and
`exponential` is exp(−γr), so one grid of γ suits features of any scale.
"""

import numpy as np
from sklearn.utils import gen_batches

from ldlbench.arrays import Array
from ldlbench.estimators.solvers.cholesky import inverse_root, times_root
from ldlbench.estimators.solvers.distances import Points
from ldlbench.estimators.solvers.rows import Rows

_CACHED = 2**16  # values that the processor keeps at hand between passes


class Landmarks(Points):
    """All the training rows, or `count` of them drawn at random."""

    def __init__(self, train: Rows, count: int, seed: int | None) -> None:
        n = train.X.shape[0]
        self.index = np.sort(np.random.default_rng(seed).permutation(n)[:count])
        super().__init__(train if n <= count else Rows(train.X[self.index]))
        self.mean_distance = float(train.shared(_distances, self).mean(dtype=float)) or 1.0


def kernel_matrix(rows: Rows, landmarks: Landmarks, kernel: str, gamma: float) -> Array:
    distances = rows.shared(_distances, landmarks)
    K = np.empty_like(distances)
    for part in gen_batches(len(K), 1 + _CACHED // K.shape[1]):
        block = np.divide(distances[part], landmarks.mean_distance, out=K[part])
        if kernel == "rbf":
            block *= block
        block *= -gamma
        np.exp(block.clip(-20, out=block), out=block)  # the floor keeps slow denormal numbers away
    return K


def _distances(rows: Rows, points: Points) -> Array:
    distances = np.empty((rows.X.shape[0], points.X.shape[0]), np.float32)
    for part, squares in points.squared_distances(rows.X):
        distances[part] = squares
    return np.sqrt(distances.clip(0, out=distances), out=distances)


class KernelMap:
    """Features whose inner products are the kernel: exactly so among the landmarks."""

    def __init__(self, train: Rows, kernel: str, gamma: float, count: int, seed: int | None):
        self._landmarks = train.shared(Landmarks, count, seed)
        self._kernel = (self._landmarks, kernel, gamma)
        among = train.shared(kernel_matrix, *self._kernel)[self._landmarks.index]
        self._root = inverse_root(among, 1e-4)

    def __call__(self, rows: Rows) -> Rows:
        return rows.shared(_mapped, self)


def _mapped(rows: Rows, by: KernelMap) -> Rows:
    return Rows(times_root(rows.shared(kernel_matrix, *by._kernel), by._root), rows.Y)


def kernel_map(
    train: Rows, kernel: str, gamma: float, count: int, seed: int | None
) -> KernelMap | None:
    """Return the shared map for these settings, or None for the linear kernel."""
    return None if kernel == "linear" else train.shared(KernelMap, kernel, gamma, count, seed)


def mapped(rows: Rows, by: KernelMap | None) -> Rows:
    return by(rows) if by else rows
