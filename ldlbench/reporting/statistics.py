"""Ranks and significance tests, as pure functions of arrays. Lower values are better."""

from dataclasses import dataclass
from functools import cached_property
from math import nan

import numpy as np

from ldlbench.arrays import Array
from ldlbench.metrics.distribution import centred_ranks

ALPHA = 0.05
FEWEST_DATASETS = 3  # for a test across data sets


def denoised(values: Array) -> Array:
    """Round away the error of summation, which would otherwise break ties."""
    return np.round(values, 12)


def t_test(differences: Array, test_to_train: float = 0.0) -> Array:
    """Return the two-sided p-value of each row of paired differences.

    With the ratio of test to training rows, the variance is corrected for overlapping
    training sets (Nadeau and Bengio 2003). With 0, this is the plain paired t-test.
    """
    from scipy.special import stdtr

    folds = differences.shape[-1]
    mean = denoised(differences.mean(axis=-1))
    error = np.sqrt(differences.var(axis=-1, ddof=1) * (1 / folds + test_to_train))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(mean == 0, 1.0, 2 * stdtr(folds - 1, -np.abs(mean) / error))


def wilcoxon(differences: Array) -> Array:
    """Return the two-sided signed-rank p-value of each row. Zero differences are dropped."""
    from scipy import stats

    differences = denoised(differences)
    differ = differences.any(axis=1)
    p = np.ones(len(differences))
    if differ.any():
        # SciPy's own choice of method would let one row's ties change every row's p-value.
        p[differ] = stats.wilcoxon(differences[differ], axis=1, method="exact").pvalue
    return p


def holm(p: Array) -> Array:
    order = p.argsort()
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


@dataclass(frozen=True)
class Ranking:
    """Methods ranked on data sets that every one of them finished."""

    datasets: list[str]
    methods: list[str]
    losses: Array  # data sets × methods

    @cached_property
    def mean_ranks(self) -> dict[str, float]:
        """From the best method to the worst."""
        ranks = centred_ranks(denoised(self.losses)).mean(axis=0) + (len(self.methods) + 1) / 2
        return {self.methods[at]: float(ranks[at]) for at in ranks.argsort(kind="stable")}

    @property
    def testable(self) -> bool:
        return len(self.datasets) >= FEWEST_DATASETS and len(self.methods) > 1

    @property
    def pairs(self) -> int:
        return len(self.methods) * (len(self.methods) - 1) // 2

    @property
    def can_find_a_difference(self) -> bool:
        """Whether even a win on every data set would pass Holm's correction."""
        return self.pairs * 2.0 ** (1 - len(self.datasets)) < ALPHA

    @cached_property
    def friedman(self) -> float:
        """The p-value, or NaN with fewer than three methods."""
        from scipy import stats

        losses = denoised(self.losses)
        if len(self.methods) < 3:
            return nan
        if (losses == losses[:, :1]).all():
            return 1.0
        return float(stats.friedmanchisquare(*losses.T).pvalue)

    @cached_property
    def pairwise(self) -> Array:
        """Wilcoxon p-values, methods × methods, with Holm's correction over all pairs."""
        first, second = np.triu_indices(len(self.methods), 1)
        p = np.ones((len(self.methods),) * 2)
        differences = (self.losses[:, first] - self.losses[:, second]).T
        p[first, second] = p[second, first] = holm(wilcoxon(differences))
        return p

    def p_value(self, one: str, other: str) -> float:
        return float(self.pairwise[self.methods.index(one), self.methods.index(other)])

    @cached_property
    def groups(self) -> list[list[str]]:
        """Sets of methods, such that two share a set exactly when they do not differ.

        A set may skip a method in the order of ranks, as pairwise tests need not follow it.
        """
        names = list(self.mean_ranks)
        order = [self.methods.index(name) for name in names]
        alike = self.pairwise[np.ix_(order, order)] >= ALPHA
        uncovered = np.triu(alike, 1)
        groups = []
        while uncovered.any():
            members = np.argwhere(uncovered)[0].tolist()
            for other in sorted(range(len(names)), key=lambda at: at < members[0]):
                if other not in members and alike[other, members].all():
                    members.append(other)
            uncovered[np.ix_(members, members)] = False
            groups.append(sorted(members))
        return [[names[at] for at in members] for members in sorted(groups)]
