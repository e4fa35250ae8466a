"""A stack of our strongest methods, weighted on the training rows alone."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from scipy.optimize import nnls

from ldlbench import metrics
from ldlbench.arrays import Array
from ldlbench.estimators.base import DistributionEstimator, one_hot
from ldlbench.estimators.general.extra_trees import RawExtraTrees
from ldlbench.estimators.general.kernel_ridge import RawKernelRidge
from ldlbench.estimators.general.regression import MultiLabelRegressor, Regressor, as_distributions
from ldlbench.estimators.parameters import (
    Count,
    OneOf,
    Seed,
)
from ldlbench.estimators.solvers.features import (
    inverse_root,
)
from ldlbench.estimators.solvers.rows import Rows

# Smooth kernels come with little ridge, and sharp ones with more.
_KERNELS = (
    ("rbf", 0.25, (1e-2, 1e-3)),
    ("rbf", 1.0, (1.0, 0.1, 1e-2)),
    ("exponential", 0.5, (1e-3,)),
    ("exponential", 2.0, (10.0, 1.0, 0.1)),
    ("exponential", 6.0, (1.0,)),
)


class _Ensemble(Regressor):
    n_trees: Count = 60
    random_state: Seed = 0

    def learn(self, train: Rows) -> None:
        targets = self.targets(train.Y)
        self.means_ = targets.mean(axis=0)
        # Members learn centred targets, so the stack shrinks towards the constant prediction.
        rows, members, left_out = Rows(train.X, targets - self.means_), [], []
        for member in self._members():
            left_out.append(np.ravel(member.leave_one_out(rows)).astype(np.float32))
            member.learn(rows)
            members.append(member)
        weights = non_negative_weights(left_out, rows.Y.ravel())
        self.members_ = [(w, member) for w, member in zip(weights, members, strict=True) if w]

    def infer(self, new: Rows) -> Array:
        outputs = np.tile(self.means_, (new.X.shape[0], 1))
        for weight, member in self.members_:
            outputs += weight * member.infer(new)
        return self.finish(outputs)

    def _members(self) -> Iterator[Any]:
        for kernel, gamma, alphas in _KERNELS:
            for alpha in alphas:
                yield RawKernelRidge(
                    kernel=kernel, gamma=gamma, alpha=alpha, random_state=self.random_state
                )
        yield RawExtraTrees(n_trees=self.n_trees, min_split=2, random_state=self.random_state)


def non_negative_weights(predictions: list[Array], targets: Array) -> Array:
    """Return the weights ≥ 0 with which the predictions best add up to the targets."""
    gram = np.array(
        [[np.einsum("i,i", a, b, dtype=float) for a in predictions] for b in predictions]
    )
    root = inverse_root(gram, 1e-6 * gram.diagonal().mean())
    return nnls(np.linalg.inv(root).T, root @ [a @ targets for a in predictions])[0]


def _metric_of(task: str) -> OneOf:
    return OneOf(name for name, metric in metrics.METRICS.items() if metric.task == task)


class LDLEnsemble(_Ensemble, DistributionEstimator):
    """Stacks kernel ridge models and extra trees by their leave-one-out predictions.

    They learn the top label if `select_by` is the 0/1 loss or accuracy, and else the degrees.
    """

    select_by: Annotated[str, _metric_of("ldl")] = "zero-one"

    def targets(self, Y: Array) -> Array:
        return one_hot(Y) if self.select_by in ("zero-one", "accuracy") else Y

    def finish(self, outputs: Array) -> Array:
        return as_distributions(outputs)


class MultiLabelEnsemble(_Ensemble, MultiLabelRegressor):
    """Stacks kernel ridge models and extra trees by their leave-one-out predictions."""
