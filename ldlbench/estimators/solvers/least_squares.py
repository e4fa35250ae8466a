"""Ridge regression: minimise ‖X Wᵀ + b − T‖² + alpha‖W‖² over the entries of T that are known."""

import numpy as np

from ldlbench.arrays import Array
from ldlbench.estimators.solvers.conjugate_gradients import conjugate_gradients
from ldlbench.estimators.solvers.features import Features, Whitener, inverse_root
from ldlbench.estimators.solvers.linear import Linear
from ldlbench.estimators.solvers.rows import Rows

_FACTORISE_UP_TO = 4096  # features


def has_closed_form(train: Rows, targets: Array) -> bool:
    return train.X.shape[1] <= _FACTORISE_UP_TO and not np.isnan(targets).any()


def fit_ridge(
    train: Rows, targets: Array, alpha: float, *, fit_intercept: bool = True, tol: float = 1e-8
) -> Linear:
    """`targets` is n×l, with NaN where unknown. `tol` applies where there is no closed form."""
    features = ridge_features(train, fit_intercept)
    T: Array = np.ascontiguousarray(targets.T, features.dtype)
    if not has_closed_form(train, targets):
        return _iterate(train, features, T, alpha, tol)
    means = T.mean(axis=1) * fit_intercept
    root = train.shared(_root, features, alpha)
    coef = features.pull_back(T - means[:, None]) @ root.T @ root
    return Linear(coef, means - coef @ features.mean)


def fit_ridge_once(
    train: Rows, targets: Array, alpha: float, *, fit_intercept: bool = True
) -> Linear:
    """As `fit_ridge`, for a caller that has no other use for the factorisation."""
    features = ridge_features(train, fit_intercept)
    if features.is_sparse and features.d**2 > 10 * train.X.nnz:
        return _iterate(train, features, np.ascontiguousarray(targets.T, float), alpha, 1e-4)
    return fit_ridge(train, targets, alpha, fit_intercept=fit_intercept)


def left_out_ridge(train: Rows, targets: Array, alpha: float) -> Array:
    """Return each row's prediction by the model that was fitted without it."""
    residuals = targets - fit_ridge(train, targets, alpha)(train.X)
    leverage = train.shared(_leverage, ridge_features(train, True), alpha)
    return targets - residuals / np.maximum(1 - leverage, 1e-12)[:, None]


def ridge_features(train: Rows, centred: bool) -> Features:
    """Return the shared features, in the precision in which they are stored."""
    return train.shared(_features_as_stored, centred)


def _features_as_stored(train: Rows, centred: bool) -> Features:
    return Features(train, centred, train.X.dtype.type)


def _root(train: Rows, features: Features, alpha: float) -> Array:
    return inverse_root(features.gram, alpha)


def _leverage(train: Rows, features: Features, alpha: float) -> Array:
    return 1 / features.n + features.whitened_lengths(train.shared(_root, features, alpha))


def _iterate(train: Rows, features: Features, T: Array, alpha: float, tol: float) -> Linear:
    known = (~np.isnan(T)).astype(T.dtype)
    counts, T = np.maximum(known.sum(axis=1, keepdims=True), 1), np.nan_to_num(T)

    def means(S: Array) -> Array:
        return np.vecdot(S, known)[:, None] / counts * features.centred

    def pull_back(S: Array) -> Array:
        return features.pull_back(known * (S - means(S)))

    coef = conjugate_gradients(
        lambda W: pull_back(features.scores(W)) + alpha * W,
        pull_back(T),
        Whitener(train, features, known.mean(), alpha).solve,
        steps=1000,
        tol=tol,
        axis=1,
    )
    return Linear(coef, means(T - features.scores(coef))[:, 0] - coef @ features.mean)
