"""LEML (Yu, Jain, Kar and Dhillon, ICML 2014)."""

import numpy as np
from scipy import sparse

from ldlbench.arrays import Array, Matrix
from ldlbench.estimators.base import MultiLabelEstimator
from ldlbench.estimators.parameters import Count, Positive, PositiveShare, Seed
from ldlbench.estimators.solvers.cholesky import inverse_root
from ldlbench.estimators.solvers.conjugate_gradients import conjugate_gradients
from ldlbench.estimators.solvers.features import Features
from ldlbench.estimators.solvers.rows import Rows

_ROTATE_UP_TO = 2048  # features; past this the preconditioner is diagonal


class LEML(MultiLabelEstimator):
    """Low-rank regression: minimises ½‖M ⊙ (XUHᵀ − Y)‖² + (ridge/2)(‖U‖² + ‖H‖²).

    M marks the observed entries, and the rank is `rank_share` of the labels, rounded up.
    """

    ridge: Positive = 1.0
    rank_share: PositiveShare = 0.4
    n_rounds: Count = 10
    tol: Positive = 1e-2
    random_state: Seed = 0

    def learn(self, train: Rows) -> None:
        features, known = train.shared(Features, False), ~np.isnan(train.Y.T)
        self._mask = None if known.all() else np.ascontiguousarray(known, np.float32)
        Y = np.ascontiguousarray(np.nan_to_num(train.Y.T), np.float32)
        rank, share = int(np.ceil(self.rank_share * len(Y))), float(known.mean())
        rng = np.random.default_rng(self.random_state)
        size = np.sqrt(features.column_squares / features.n + self.ridge) * np.sqrt(features.d)
        U = (rng.normal(size=(rank, features.d)) / size).astype(np.float32)
        H, pulled = np.zeros((len(Y), rank), np.float32), features.pull_back(Y)
        for _ in range(self.n_rounds):
            H = self._better_labels(H, features.scores(U), Y, share)
            U = self._better_projection(U, H, pulled, train, share)
        self.U_, self.H_ = U.T.astype(float), H.astype(float)
        del self._mask

    def infer(self, new: Rows) -> Array:
        return new.X @ self.U_ @ self.H_.T

    def _better_labels(self, H: Array, A: Array, Y: Array, share: float) -> Array:
        gram = A @ A.T
        root = inverse_root(share * gram, self.ridge)

        def apply(H: Array) -> Array:
            fit = H @ gram if self._mask is None else (self._mask * (H @ A)) @ A.T
            return fit + self.ridge * H

        return H + conjugate_gradients(
            apply, Y @ A.T - apply(H), lambda R: R @ root.T @ root, steps=30, tol=self.tol, axis=1
        )

    def _better_projection(
        self, U: Array, H: Array, pulled: Array, train: Rows, share: float
    ) -> Array:
        features, gram = train.shared(Features, False), H.T @ H
        spectrum, axes = train.shared(_axes)
        strengths, mixing = np.linalg.eigh(share * gram)
        curvatures = np.outer(strengths.clip(0), spectrum) + self.ridge

        def apply(U: Array) -> Array:
            A = features.scores(U)
            fit = gram @ A if self._mask is None else H.T @ (self._mask * (H @ A))
            return features.pull_back(fit) + self.ridge * U

        def precondition(R: Array) -> Array:  # the exact inverse when nothing is missing
            return mixing @ (mixing.T @ R @ axes / curvatures) @ axes.T

        return U + conjugate_gradients(
            apply, H.T @ pulled - apply(U), precondition, steps=30, tol=self.tol
        )


def _axes(train: Rows) -> tuple[Array, Matrix]:
    features = train.shared(Features, False)
    if features.d > _ROTATE_UP_TO:
        return features.column_squares.astype(np.float32), sparse.eye_array(
            features.d, dtype=np.float32
        )
    spectrum, axes = np.linalg.eigh(features.gram)
    return spectrum.clip(1e-7 * spectrum[-1]), axes
