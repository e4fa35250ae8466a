"""Ridge regression: minimise ‖X Wᵀ + b − T‖² + alpha‖W‖² over the entries of T that are known."""

from itertools import count

import numpy as np

from ldlbench.arrays import Array
from ldlbench.estimators.solvers.cholesky import Cholesky
from ldlbench.estimators.solvers.conjugate_gradients import conjugate_gradients
from ldlbench.estimators.solvers.features import Features, Whitener
from ldlbench.estimators.solvers.linear import Linear
from ldlbench.estimators.solvers.rows import Rows

_FACTORISE_UP_TO = 4096  # features
_FEWEST_STEPS, _MOST_STEPS = 40, 1000
_STEP_COST = 30  # for each non-zero and label, where factorising costs d³


def has_closed_form(train: Rows, targets: Array) -> bool:
    return train.X.shape[1] <= _FACTORISE_UP_TO and not np.isnan(targets).any()


def fit_ridge(
    train: Rows,
    targets: Array,
    alpha: float,
    *,
    fit_intercept: bool = True,
    tol: float = 1e-8,
    once: bool = False,
) -> Linear:
    """`targets` is n×l, with NaN where unknown. `tol` applies where it iterates.

    `once` says that no later call would gain from the factorisation.
    """
    features = ridge_features(train, fit_intercept)
    if not has_closed_form(train, targets):
        return _iterated(train, features, targets, alpha, tol, _MOST_STEPS)[0]
    # On wide sparse data, try as many steps as cost what the factorisation would.
    steps = features.d**3 // (_STEP_COST * (train.X.size + features.d) * targets.shape[1])
    if once and features.is_sparse and steps >= _FEWEST_STEPS:
        model, converged = _iterated(train, features, targets, alpha, tol, min(steps, _MOST_STEPS))
        if converged:
            return model
    return _factorised(train, features, targets, alpha)


def left_out_ridge(train: Rows, targets: Array, alpha: float) -> Array:
    """Return each row's prediction by the model that was fitted without it."""
    features = ridge_features(train, True)
    residuals = targets - _factorised(train, features, targets, alpha)(train.X)
    leverage = train.shared(_leverage, features, alpha)
    return targets - residuals / np.maximum(1 - leverage, 1e-12)[:, None]


def ridge_features(train: Rows, centred: bool) -> Features:
    """Return the shared features, in the precision in which they are stored."""
    return train.shared(_features_as_stored, centred)


def _features_as_stored(train: Rows, centred: bool) -> Features:
    return Features(train, centred, train.X.dtype.type)


def _factor(train: Rows, features: Features, alpha: float) -> Cholesky:
    return Cholesky(features.gram, alpha)


def _leverage(train: Rows, features: Features, alpha: float) -> Array:
    root = train.shared(_factor, features, alpha).inverse_root
    return 1 / features.n + features.whitened_lengths(root)


def _factorised(train: Rows, features: Features, targets: Array, alpha: float) -> Linear:
    T: Array = np.ascontiguousarray(targets.T, features.dtype)
    means = T.mean(axis=1) * features.centred
    coef = train.shared(_factor, features, alpha).solve(features.pull_back(T - means[:, None]))
    return Linear(coef, means - coef @ features.mean)


def _iterated(
    train: Rows, features: Features, targets: Array, alpha: float, tol: float, steps: int
) -> tuple[Linear, bool]:
    """Return the model, and whether it was found in fewer than `steps` steps."""
    T: Array = np.ascontiguousarray(targets.T, features.dtype)
    known, taken = (~np.isnan(T)).astype(T.dtype), count()
    counts, T = np.maximum(known.sum(axis=1, keepdims=True), 1), np.nan_to_num(T)

    def means(S: Array) -> Array:
        return np.vecdot(S, known)[:, None] / counts * features.centred

    def pull_back(S: Array) -> Array:
        return features.pull_back(known * (S - means(S)))

    def apply(W: Array) -> Array:
        next(taken)
        return pull_back(features.scores(W)) + alpha * W

    precondition = Whitener(train, features, known.mean(), alpha).solve
    coef = conjugate_gradients(apply, pull_back(T), precondition, steps=steps, tol=tol, axis=1)
    intercept = means(T - features.scores(coef))[:, 0] - coef @ features.mean
    return Linear(coef, intercept), next(taken) < steps
