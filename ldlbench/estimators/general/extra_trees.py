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
from ldlbench.estimators.parameters import Count, Seed, ShareOrNone
from ldlbench.estimators.solvers.rows import Rows

_SPLIT_ON = 8  # leading directions of the targets; a split's cost grows with their number
_ROWS_USED = 0.8


class RawExtraTrees(Regressor):
    """Averages trees that each see 80% of the rows, up to `max_rows`.

    A split tries the share `max_features` of the d features: by default 2√d, up to d/3.
    Nodes with fewer than `min_split` rows are not split. That is applied by pruning, so
    one forest serves every value.
    """

    n_trees: Count = 100
    min_split: Count = 8
    min_leaf: Count = 2
    max_features: ShareOrNone = None
    max_rows: Count = 2000
    random_state: Seed = 0

    def learn(self, train: Rows) -> None:
        self.targets_, self.forest_ = self.targets(train.Y), self._forest(train)

    def infer(self, new: Rows) -> Array:
        leaves = self.forest_.leaves(new.X)
        everywhere = np.ones(leaves.shape, dtype=bool)
        return self.finish(self.forest_.average(leaves, everywhere, self.targets_, self.min_split))

    def leave_one_out(self, train: Rows) -> Array:
        """Predict each row by the trees that were grown without it."""
        forest, targets = self._forest(train), self.targets(train.Y)
        return self.finish(forest.average(forest.reached, ~forest.used, targets, self.min_split))

    def _forest(self, train: Rows) -> "_Forest":
        settings = self.get_params() | {"min_split": 2}
        return train.shared(_Forest, type(self), *settings.items())


class _Forest:
    """Nodes are numbered through all the trees. `used` and `reached` are rows × trees."""

    def __init__(
        self, train: Rows, kind: type[RawExtraTrees], *settings: tuple[str, object]
    ) -> None:
        model = kind().set_params(**dict(settings))
        rng, (n, d) = np.random.default_rng(model.random_state), train.X.shape
        guide = model.targets(train.Y)
        if guide.shape[1] > _SPLIT_ON:
            left, strengths, _ = randomized_svd(
                guide - guide.mean(axis=0), _SPLIT_ON, random_state=0
            )
            guide = left * strengths
        first = np.arange(n) < min(_ROWS_USED * n, model.max_rows)
        self.used = rng.permuted(np.tile(first, (model.n_trees, 1)), axis=1).T
        share, X = float(model.max_features or min(1 / 3, 2 / d**0.5)), train.X.astype(np.float32)
        self.trees = []
        with config_context(skip_parameter_validation=True):
            for rows in self.used.T:
                tree = ExtraTreeRegressor(
                    min_samples_leaf=model.min_leaf,
                    max_features=share,
                    random_state=rng.integers(2**31),
                )
                seen = X[rows].tocsc() if sparse.issparse(X) else X[rows]
                self.trees.append(tree.fit(seen, guide[rows], check_input=False).tree_)
        self.offsets = np.cumsum([0] + [tree.node_count for tree in self.trees])
        self.reached = self.leaves(X)

    def leaves(self, X: Matrix) -> Array:
        X = X.astype(np.float32)
        if sparse.issparse(X):
            X = sparse.csr_matrix((X.data, X.indices, X.indptr), X.shape)
        return np.array([tree.apply(X) for tree in self.trees]).T + self.offsets[:-1]

    def average(self, leaves: Array, counted: Array, targets: Array, min_split: int) -> Array:
        """Average the counted leaves' mean targets. A row with none gets the overall mean."""
        pruned, means = self._pruned(min_split), targets.mean(axis=0)

        def marks(leaves: Array, chosen: Array) -> Matrix:
            starts = np.append(0, chosen.sum(axis=1).cumsum())
            entries = np.ones(starts[-1], np.float32), pruned[leaves[chosen]], starts
            return sparse.csr_array(entries, (len(leaves), len(pruned)))

        members, wanted = marks(self.reached, self.used).T, marks(leaves, counted)
        wanted.data /= np.bincount(members.indices, minlength=len(pruned))[wanted.indices]
        centred = (targets - means).astype(np.float32)
        blocks = np.array_split(centred, -(-len(means) // 64), axis=1)  # bounds memory
        totals = np.hstack([wanted @ (members @ block) for block in blocks])
        return means + totals / counted.sum(axis=1).clip(1)[:, None]

    def _pruned(self, min_split: int) -> Array:
        """Map each node to its highest ancestor that is too small to split, or to itself."""
        above = np.arange(self.offsets[-1])
        for tree, offset in zip(self.trees, self.offsets, strict=False):
            small = np.flatnonzero((tree.n_node_samples < min_split) & (tree.children_left >= 0))
            for children in (tree.children_left, tree.children_right):
                above[offset + children[small]] = offset + small
        while not np.array_equal(higher := above[above], above):
            above = higher
        return above


class LDLExtraTrees(RawExtraTrees, DistributionRegressor):
    """Extremely randomised trees on the degrees."""


class MultiLabelExtraTrees(RawExtraTrees, MultiLabelRegressor):
    """Extremely randomised trees on the labels."""
