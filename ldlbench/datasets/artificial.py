"""Data sets made from a formula, which need no download."""

import numpy as np

from ldlbench.arrays import Array
from ldlbench.datasets.catalogue import Entry


def geng_degrees(X: Array) -> Array:
    """The three degrees of points in [−1, 1]³, from Geng, "Label Distribution Learning" (2016)."""
    t1, t2, t3 = (X + 0.5 * X * X + 0.2 * X * X * X + 1).T
    first = np.square(4 * t1 + 2 * t2 + t3)
    second = np.square(t1 + 2 * t2 + 4 * t3 + 0.01 * first)
    third = np.square(t1 + 4 * t2 + 2 * t3 + 0.01 * second)
    return np.column_stack([first, second, third]) / (first + second + third)[:, None]


def _geng(entry: Entry, rng: np.random.RandomState) -> tuple[Array, Array]:
    X = rng.uniform(-1, 1, (entry.rows, entry.features))
    return X, geng_degrees(X)


def _topics(entry: Entry, rng: np.random.RandomState) -> tuple[Array, Array]:
    """Labels are noisy thresholds on four linear topics, and correlate by sharing them."""
    X = rng.uniform(-1, 1, (entry.rows, entry.features))
    scores = X @ rng.normal(size=(entry.features, 4)) @ rng.normal(size=(4, entry.labels))
    scores = scores / scores.std(axis=0) + rng.normal(scale=0.4, size=scores.shape)
    return X, scores > np.linspace(0.2, 1.2, entry.labels)


def generate(entry: Entry) -> tuple[Array, Array]:
    # RandomState, unlike Generator, promises the same stream in every NumPy release.
    return {"geng": _geng, "topics": _topics}[entry.generator](entry, np.random.RandomState(0))
