"""Block descent on GLOCAL's objective. Every step lowers it, correlation terms included."""

from dataclasses import dataclass

import numpy as np

from ldlbench.arrays import Array
from ldlbench.estimators.base import ever_observed, observed_means
from ldlbench.estimators.solvers.cholesky import inverse_root
from ldlbench.estimators.solvers.conjugate_gradients import conjugate_gradients
from ldlbench.estimators.solvers.features import Features, Whitener
from ldlbench.estimators.solvers.lbfgs import minimize
from ldlbench.estimators.solvers.rows import Rows

_CG_STEPS = 3


@dataclass(frozen=True)
class Weights:
    a: float
    r_u: float
    r_v: float
    r_w: float
    correlation: Array  # g×g


class SignedLabels:
    """The labels as l×n values of ±1, less their means if centred, and 0 where missing."""

    def __init__(self, train: Rows, centred: bool) -> None:
        S = np.ascontiguousarray(train.Y.T, np.float32) * 2 - 1
        known = ~np.isnan(S)
        S[~known] = 0
        self.observed, self.centred = int(known.sum()), centred
        self.mask = None if known.all() else known.astype(np.float32)
        self.means = np.zeros(len(S))
        if centred:
            self.means = 2 * observed_means(train.Y) - 1
            S -= known * self.means[:, None].astype(np.float32)
        self.means[~ever_observed(train.Y)] = -1  # a label that is never seen is taken to be absent
        self.S, self.share = S, self.observed / S.size
        self.strengths, self.axes = (part[..., ::-1] for part in np.linalg.eigh(S @ S.T))


class Descent:
    """U is l×k; V and XW are k×n; W is k×d; Z is g×l×k."""

    def __init__(
        self, train: Rows, labels: SignedLabels, groups: Array, w: Weights, k: int, seed: int | None
    ) -> None:
        self.labels, self.w = labels, w
        self.features = train.shared(Features, labels.centred)
        self.whitener = Whitener(train, self.features, w.a, w.r_w)
        self.members = [np.flatnonzero(groups == m) for m in range(len(w.correlation))]
        n_labels, n = labels.S.shape
        rank = min(k, n_labels)
        # Start from the best factorisation of the labels alone, balanced for the penalties.
        lengths = (labels.strengths[:rank].clip(0) * (w.a + w.r_v) / w.r_u) ** 0.25
        self.U = np.zeros((n_labels, k), np.float32)
        self.U[:, :rank] = labels.axes[:, :rank] * lengths / max(labels.share, 1e-6) ** 0.5
        self.V, self.XW = np.zeros((2, k, n), np.float32)
        self.W = np.zeros((k, self.features.d), np.float32)
        self.Z = _unit_rows(
            np.random.default_rng(seed).normal(size=(len(self.members), n_labels, k))
        )
        self.B = np.zeros((len(self.members), k, k))
        self._last: tuple[Array, ...] = ()
        self._stride = 0.5

    def step(self) -> float:
        """Improve each block once, and return the objective."""
        self._improve_v()
        self._improve_w()
        self._improve_z()
        self._improve_u()
        self._rebalance()
        return self._leap()

    def _leap(self) -> float:
        """Go further the way that the last round went, if that lowers the objective."""
        value, B = self._objective(), self.B
        now = self.U, self.V, self.W, self.XW
        before, self._last = self._last, now
        if before:
            further = (a + self._stride * (a - b) for a, b in zip(now, before, strict=True))
            self.U, self.V, self.W, self.XW = further
            self._measure_groups()
            if (leapt := self._objective()) < value:
                self._stride = min(1.0, 1.5 * self._stride)
                return leapt
            (self.U, self.V, self.W, self.XW), self.B = now, B
            self._stride /= 2
        return value

    def solution(self) -> tuple[Array, Array, Array, Array]:
        return self.U.astype(float), self.V.T.astype(float), self.W.T.astype(float), self.Z

    def _improve_v(self) -> None:
        U, mask, pull = self.U, self.labels.mask, self.w.a + self.w.r_v
        wanted = U.T @ self.labels.S + self.w.a * self.XW
        inverse = _inverse(self.labels.share * U.T @ U, pull)
        if mask is None:
            self.V = inverse @ wanted
            return

        def apply(V: Array) -> Array:
            return U.T @ _masked(U @ V, mask) + pull * V

        residual = wanted - apply(self.V)
        self.V = self.V + conjugate_gradients(
            apply, residual, inverse.__matmul__, steps=_CG_STEPS, axis=0
        )

    def _improve_w(self) -> None:
        projected = self.U.T @ self.Z
        penalties = np.tensordot(self.w.correlation, projected @ projected.mT, 1)
        mixers = (penalties + self.w.a * np.eye(len(self.W))).astype(np.float32)

        def mixed(XW: Array) -> Array:
            result = np.empty_like(XW.T, order="C")
            for members, mixer in zip(self.members, mixers, strict=True):
                result[members] = XW.T[members] @ mixer
            return result.T

        self.W = self.W + conjugate_gradients(
            lambda W: self.features.pull_back(mixed(self.features.scores(W))) + self.w.r_w * W,
            self.features.pull_back(self.w.a * self.V - mixed(self.XW)) - self.w.r_w * self.W,
            self.whitener.solve,
            steps=_CG_STEPS,
            tol=0.03,
        )
        self.XW = self.features.scores(self.W)
        self._measure_groups()

    def _measure_groups(self) -> None:
        """Set B, through which alone the correlation terms see X: Σ_m tr(Z_mᵀ U B_m Uᵀ Z_m)."""
        blocks = [self.XW.take(members, axis=1) for members in self.members]
        self.B = np.tensordot(self.w.correlation.T, [block @ block.T for block in blocks], 1)

    def _improve_z(self) -> None:
        U = self.U.astype(float)
        curvature = 2 * np.vecdot(U @ self.B, U)[..., None]
        reach = 1 / np.sqrt(curvature + 1e-2 * curvature.mean(axis=1, keepdims=True) + 1e-300)

        def objective(T: Array) -> tuple[float, Array]:
            raw = self.Z + reach * T
            lengths = np.sqrt(np.vecdot(raw, raw))[..., None]
            Z = raw / lengths
            half = U @ (self.B @ (U.T @ Z))
            along = np.vecdot(half, Z)[..., None]
            return float(along.sum()), (half - along * Z) * (2 * reach / lengths)

        self.Z = _unit_rows(self.Z + reach * minimize(objective, np.zeros_like(self.Z), 1e-2, 10))

    def _improve_u(self) -> None:
        V, mask, Z, B = self.V, self.labels.mask, self.Z, self.B
        gram = V @ V.T
        inverse = _inverse(self.labels.share * gram + B.sum(axis=0), self.w.r_u)

        def apply(U: Array) -> Array:
            fit = U @ gram if mask is None else _masked(U @ V, mask) @ V.T
            return fit + self.w.r_u * U + (Z @ (Z.mT @ U @ B)).sum(axis=0).astype(np.float32)

        residual = self.labels.S @ V.T - apply(self.U)
        self.U = self.U + conjugate_gradients(
            apply, residual, lambda R: R @ inverse, steps=_CG_STEPS, tol=0.03
        )

    def _rebalance(self) -> None:
        """Mix the latent labels so that the penalties are least while VUᵀ and F stay the same.

        Without this step, block descent zigzags slowly along that freedom.
        """
        w, gap = self.w, self.V - self.XW
        left = _root(w.a * gap @ gap.T + w.r_v * self.V @ self.V.T + w.r_w * self.W @ self.W.T)
        right = _root(w.r_u * self.U.T @ self.U)
        P, values, Qt = np.linalg.svd(left @ right.T)
        scale = np.where(values > 1e-6 * values[0] + 1e-20, values, np.inf) ** -0.5
        mix = scale[:, None] * Qt @ right
        # Any rotation of it is as good. Take the one nearest the identity, so rounds compare.
        turn_left, _, turn_right = np.linalg.svd(mix)
        turn = turn_left @ turn_right
        mix = (turn.T @ mix).astype(np.float32)
        self.V, self.W, self.XW = mix @ self.V, mix @ self.W, mix @ self.XW
        self.U, self.B = (
            self.U @ (left.T @ P * scale @ turn).astype(np.float32),
            mix @ self.B @ mix.T,
        )

    def _objective(self) -> float:
        w, error, projected = self.w, self.U @ self.V, self.U.T @ self.Z
        error -= self.labels.S
        return (
            _square(error if self.labels.mask is None else _masked(error, self.labels.mask))
            + w.a * _square(self.V - self.XW)
            + w.r_u * _square(self.U)
            + w.r_v * _square(self.V)
            + w.r_w * _square(self.W)
            + float(np.vdot(projected, self.B @ projected))
        )


def _masked(A: Array, mask: Array) -> Array:
    A *= mask
    return A


def _inverse(gram: Array, ridge: float) -> Array:
    root = inverse_root(gram.astype(float), ridge)
    return (root.T @ root).astype(np.float32)


def _root(gram: Array) -> Array:
    values, vectors = np.linalg.eigh(gram.astype(float))
    return (vectors * np.sqrt(values.clip(0))).T


def _square(A: Array) -> float:
    return float(np.vecdot(A, A).sum(dtype=float))


def _unit_rows(A: Array) -> Array:
    return A / np.linalg.norm(A, axis=-1, keepdims=True)
