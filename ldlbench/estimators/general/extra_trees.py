"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), tuned on out-of-bag rows."""

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor
from sklearn.utils.extmath import randomized_svd

from ldlbench.arrays import Array, Matrix
from ldlbench.estimators.general.regression import (
    DistributionRegressor,
    MultiLabelRegressor,
    Regressor,
)
from ldlbench.estimators.parameters import Count, ShareOrNone, Seed
from ldlbench.estimators.solvers.rows import Rows

_SPLIT_ON = 16  # directions of the targets; a tree stores that many values in every node
_ROWS_USED = 0.8


class RawExtraTrees(Regressor):
    """A split tries the share `max_features` of the d features; by default 2√d, up to d/3."""

    n_trees: Count = 100
    min_leaf: Count = 3
    max_features: ShareOrNone = None
    random_state: Seed = 0

    def learn(self, train: Rows) -> None:
        self.targets_, self.forest_ = self.targets(train.Y), self._forest(train)

    def infer(self, new: Rows) -> Array:
        return self.finish(self.forest_.average(self.forest_.leaves(new.X), self.targets_))

    def leave_one_out(self, train: Rows) -> Array:
        """Predict each row by the trees that were grown without it."""
        forest = self._forest(train)
        return self.finish(forest.average(forest.unseen, self.targets(train.Y)))

    def _forest(self, train: Rows) -> "_Forest":
        settings = tuple(self.get_params().items())
        return train.shared(_grow, type(self), settings)


def _grow(
    train: Rows, kind: type[RawExtraTrees], settings: tuple[tuple[str, object], ...]
) -> "_Forest":
    return _Forest(train, kind().set_params(**dict(settings)))


class _Forest:
    """Trees that each see most of the rows, and which rows share each leaf."""

    def __init__(self, train: Rows, model: RawExtraTrees) -> None:
        rng, n = np.random.default_rng(model.random_state), len(train.Y)
        guide = model.targets(train.Y)
        if guide.shape[1] > _SPLIT_ON:
            left, strengths, _ = randomized_svd(
                guide - guide.mean(axis=0), _SPLIT_ON, random_state=0
            )
            guide = left * strengths
        X = train.X.astype(np.float32)
        X = X.tocsc() if sparse.issparse(X) else np.asfortranarray(X)
        used = rng.permuted(np.tile(np.arange(n) < _ROWS_USED * n, (model.n_trees, 1)), axis=1)
        share = model.max_features or min(1 / 3, 2 / X.shape[1] ** 0.5)
        settings = {"min_samples_leaf": model.min_leaf, "max_features": float(share)}
        with config_context(skip_parameter_validation=True):
            self.trees = [
                ExtraTreeRegressor(**settings, random_state=rng.integers(2**31)).fit(
                    X, guide, sample_weight=rows, check_input=False
                )
                for rows in used.astype(float)
            ]
        leaves = self.leaves(train.X)
        members, self.unseen = leaves.copy(), leaves
        members.data, self.unseen.data = used.T.ravel() * 1.0, ~used.T.ravel() * 1.0
        members.eliminate_zeros()
        self._leaf_means = sparse.diags_array(1 / members.sum(axis=0).clip(1)) @ members.T

    def leaves(self, X: Matrix) -> Matrix:
        """Mark the leaf that each row reaches in each tree."""
        X, n, width = X.astype(np.float32), X.shape[0], len(self.trees)
        offsets = np.cumsum([0] + [tree.tree_.node_count for tree in self.trees])
        reached = (
            np.array([tree.apply(X, check_input=False) for tree in self.trees]).T + offsets[:-1]
        )
        marks = np.ones(n * width), reached.ravel(), width * np.arange(n + 1)
        return sparse.csr_array(marks, (n, offsets[-1]))

    def average(self, leaves: Matrix, targets: Array) -> Array:
        """Average the marked leaves' means; a row with no mark gets the overall mean."""
        means, counts = targets.mean(axis=0), leaves.sum(axis=1).clip(1)[:, None]
        blocks = np.array_split(targets - means, -(-len(means) // 32), axis=1)  # bounds memory
        return means + np.hstack([leaves @ (self._leaf_means @ block) for block in blocks]) / counts


class LDLExtraTrees(RawExtraTrees, DistributionRegressor):
    """Extremely randomised trees on the degrees, each grown on 80% of the rows."""


class MultiLabelExtraTrees(RawExtraTrees, MultiLabelRegressor):
    """Extremely randomised trees on the labels, each grown on 80% of the rows."""
