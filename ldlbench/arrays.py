"""Names for the array types that pass between the parts."""

from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # an array or a SciPy CSR array; SciPy ships no type stubs
Task: TypeAlias = Literal["ldl", "multilabel"]


def dense(matrix: Matrix) -> Array:
    return matrix.toarray() if hasattr(matrix, "toarray") else matrix
