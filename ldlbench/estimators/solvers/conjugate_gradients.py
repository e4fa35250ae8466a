"""Preconditioned conjugate gradients, for one system or for many at once."""

from collections.abc import Callable

import numpy as np

from ldlbench.arrays import Array

Operator = Callable[[Array], Array]


def conjugate_gradients(
    apply: Operator,
    residual: Array,
    precondition: Operator,
    *,
    steps: int,
    tol: float = 1e-3,
    axis: int | None = None,
) -> Array:
    """Return x for which apply(x) is near `residual`, starting from 0.

    Each slice along `axis` is a system of its own. Every step lowers the quadratic that the
    system minimises, so a few steps make a safe descent step.
    """

    def dot(a: Array, b: Array) -> Array:
        if axis is None:
            return np.asarray(np.vdot(a, b))
        return np.expand_dims(np.einsum("ij,ij->j" if axis == 0 else "ij,ij->i", a, b), axis)

    x, direction = np.zeros_like(residual), precondition(residual)
    size = dot(residual, direction)
    small_enough = tol**2 * size.sum()
    for remaining in reversed(range(steps)):
        image = apply(direction)
        length = _quotient(size, dot(direction, image))
        x += length * direction
        if not remaining:
            break
        residual = residual - length * image
        improved = precondition(residual)
        size, previous = dot(residual, improved), size
        if size.sum() <= small_enough:
            break
        direction = improved + _quotient(size, previous) * direction
    return x


def _quotient(top: Array, bottom: Array) -> Array:
    return top / np.where(bottom > 1e-30, bottom, np.inf)
