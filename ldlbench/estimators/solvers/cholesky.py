"""The Cholesky factor of a Gram matrix with a ridge, and what is solved through it."""

from functools import cached_property

import numpy as np
from scipy.linalg import LinAlgError, get_blas_funcs, get_lapack_funcs

from ldlbench.arrays import Array


class Cholesky:
    """Of gram + ridge·I. One that is singular at its precision gets the least extra diagonal."""

    def __init__(self, gram: Array, ridge: float) -> None:
        diagonal, eps = gram.diagonal() + ridge, np.finfo(gram.dtype).eps
        diagonal = np.where(diagonal > 0, diagonal, 1)
        for jitter in 10 * eps * 10.0 ** np.arange(6):
            shifted = gram.copy()
            np.fill_diagonal(shifted, diagonal * (1 + jitter))
            # LAPACK sees the transpose, which spares it a copy.
            self._upper, failed = get_lapack_funcs("potrf", (gram,))(shifted.T, overwrite_a=True)
            if not failed:
                return
        raise LinAlgError("the features are too large or too uneven to factorise; scale them")

    def solve(self, B: Array) -> Array:
        """Return B (gram + ridge·I)⁻¹."""
        return get_lapack_funcs("potrs", (self._upper,))(self._upper, B.T)[0].T

    @cached_property
    def inverse_root(self) -> Array:
        """The lower-triangular A with AᵀA = (gram + ridge·I)⁻¹."""
        return get_lapack_funcs("trtri", (self._upper,))(self._upper)[0].T


def inverse_root(gram: Array, ridge: float) -> Array:
    return Cholesky(gram, ridge).inverse_root


def times_root(A: Array, root: Array) -> Array:
    """Return A @ root.T, in half the time by using that the root is triangular."""
    return get_blas_funcs("trmm", (A, root))(1, root.T, A.T, trans_a=True).T
