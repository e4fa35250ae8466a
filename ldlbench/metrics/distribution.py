"""Label distribution metrics. D holds the true degrees and P the predicted ones, both n×l.

Each function returns one value a row.
"""

import numpy as np

from ldlbench.arrays import Array

_SMALLEST_DEGREE = 2.0**-52


def zero_one(D: Array, P: Array) -> Array:
    return D.argmax(axis=1) != P.argmax(axis=1)


def accuracy(D: Array, P: Array) -> Array:
    return ~zero_one(D, P)


def error_probability(D: Array, P: Array) -> Array:
    return 1 - D[np.arange(len(D)), P.argmax(axis=1)]


def chebyshev(D: Array, P: Array) -> Array:
    return np.abs(D - P).max(axis=1)


def clark(D: Array, P: Array) -> Array:
    return np.linalg.norm(ratio(D - P, D + P), axis=1)


def canberra(D: Array, P: Array) -> Array:
    return ratio(np.abs(D - P), D + P).sum(axis=1)


def kl(D: Array, P: Array) -> Array:
    D, P = np.clip(D, _SMALLEST_DEGREE, 1), np.clip(P, _SMALLEST_DEGREE, 1)
    return np.vecdot(D, np.log(D / P))


def cosine(D: Array, P: Array) -> Array:
    return ratio(np.vecdot(D, P), np.sqrt(np.vecdot(D, D) * np.vecdot(P, P)))


def intersection(D: Array, P: Array) -> Array:
    return np.minimum(D, P).sum(axis=1)


def euclidean(D: Array, P: Array) -> Array:
    return np.linalg.norm(D - P, axis=1)


def sorensen(D: Array, P: Array) -> Array:
    return ratio(np.abs(D - P).sum(axis=1), (D + P).sum(axis=1))


def squared_chi2(D: Array, P: Array) -> Array:
    return ratio((D - P) ** 2, D + P).sum(axis=1)


def fidelity(D: Array, P: Array) -> Array:
    return np.sqrt(D * P).sum(axis=1)


def spearman(D: Array, P: Array) -> Array:
    return cosine(centred_ranks(D), centred_ranks(P))


def kendall(D: Array, P: Array) -> Array:
    """Tau-b."""
    # Small integers compare as the degrees do, and several times faster.
    kind = np.min_scalar_type(-4 * D.shape[1])
    d, p = (np.ascontiguousarray(2 * centred_ranks(A).T).astype(kind) for A in (D, P))
    agreement, untied_d, untied_p = np.zeros((3, len(D)))
    for gap in range(1, len(d)):
        order_d, order_p = np.sign(d[gap:] - d[:-gap]), np.sign(p[gap:] - p[:-gap])
        agreement += (order_d * order_p).sum(axis=0, dtype=kind)
        untied_d += np.abs(order_d).sum(axis=0, dtype=kind)
        untied_p += np.abs(order_p).sum(axis=0, dtype=kind)
    return ratio(agreement, np.sqrt(untied_d * untied_p))


def bayes_error(D: Array, P: Array) -> Array:
    """L1*: the error probability of always picking the true top label."""
    return 1 - D.max(axis=1)


def second_best_error(D: Array, P: Array) -> Array:
    """L2*: the error probability of always picking the true second label."""
    return 1 - np.partition(D, -2, axis=1)[:, -2]


def highest_label_bound(D: Array, P: Array) -> Array:
    """L1* + ‖p − onehot(t)‖₁, an upper bound on the error probability."""
    return bayes_error(D, P) + 2 * (1 - P[np.arange(len(D)), D.argmax(axis=1)])


def rest_degrees_bound(D: Array, P: Array) -> Array:
    """L2* + Σ_{j≠t} |d_j − p_j|, an upper bound on the error probability."""
    gaps = np.abs(D - P)
    return second_best_error(D, P) + gaps.sum(axis=1) - gaps[np.arange(len(D)), D.argmax(axis=1)]


def centred_ranks(A: Array) -> Array:
    """Rank each row about 0, ties sharing their mean rank."""
    order = A.argsort(axis=1)
    ordered, width = np.take_along_axis(A, order, axis=1), A.shape[1]
    starts = np.ones(A.shape, dtype=bool)
    starts[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    first = np.flatnonzero(starts)
    lengths = np.diff(first, append=A.size)
    mean_ranks = np.repeat(first % width + (lengths - width) / 2, lengths)
    ranks = np.empty(A.shape)
    np.put_along_axis(ranks, order, mean_ranks.reshape(A.shape), axis=1)
    return ranks


def ratio(top: Array, bottom: Array) -> Array:
    """Divide, with 0/0 as 0."""
    return top / np.where(bottom == 0, 1, bottom)
