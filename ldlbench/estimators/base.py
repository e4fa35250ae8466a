"""What every method shares: checks of its input, and the interface that the tuner drives."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import inf
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from ldlbench import metrics
from ldlbench.arrays import Array, Matrix, Task, compact
from ldlbench.errors import UserError
from ldlbench.estimators.rows import Rows


@dataclass(frozen=True)
class Range:
    """The finite numbers that a parameter may take."""

    low: float
    high: float = inf
    whole: bool = False
    above_low: bool = False
    or_none: bool = False

    def __contains__(self, value: Any) -> bool:
        if value is None:
            return self.or_none
        if isinstance(value, bool) or not isinstance(value, Integral if self.whole else Real):
            return False
        number = float(value)
        return (
            self.low <= number <= self.high
            and number < inf
            and not (self.above_low and number == self.low)
        )

    def __str__(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        low = f"above {self.low:g}" if self.above_low else f"of at least {self.low:g}"
        return f"{kind} {low}" + (f" and at most {self.high:.10g}" if self.high < inf else "")


POSITIVE = Range(0, above_low=True)
NON_NEGATIVE = Range(0)
SHARE = Range(0, 1)
COUNT = Range(1, whole=True)
SEED = Range(0, 2**32 - 1, whole=True, or_none=True)
FLAG = (False, True)


class Estimator(BaseEstimator, ABC):
    """A method implements `learn` and `infer`; `fit` and `predict` check input and call them."""

    task: ClassVar[Task]
    gives_distribution: ClassVar[bool] = True
    takes_missing_labels: ClassVar[bool] = False
    allowed: ClassVar[dict[str, Range | tuple[Any, ...]]] = {}  # each parameter's values

    @abstractmethod
    def learn(self, train: Rows) -> None:
        """Set the fitted attributes."""

    @abstractmethod
    def infer(self, new: Rows) -> Array:
        """Return n×l distributions (LDL) or scores (multi-label)."""

    def artifacts(self) -> dict[str, Array]:
        """Return fitted arrays to store with the fold, for figures."""
        return {}

    def fit(self, X: Matrix, Y: Matrix) -> Self:
        self.check_params()
        X = self._checked_features(X, reset=True)
        Y = check_array(Y, accept_sparse=True, dtype=float, ensure_all_finite="allow-nan")
        if X.shape[0] != Y.shape[0]:
            raise UserError(f"X has {X.shape[0]} rows but Y has {Y.shape[0]}")
        Y = Y.toarray() if sparse.issparse(Y) else Y
        if not self.takes_missing_labels and np.isnan(Y).any():
            raise UserError(f"{type(self).__name__} cannot learn from missing labels (NaN in Y)")
        self.learn(Rows(X, self._checked_labels(Y)))
        return self

    def check_params(self) -> None:
        for name, allowed in self.allowed.items():
            if (value := getattr(self, name)) not in allowed:
                wanted = allowed if isinstance(allowed, Range) else f"one of {allowed}"
                raise UserError(f"{name} must be {wanted}, not {value!r}")

    @abstractmethod
    def _checked_labels(self, Y: Array) -> Array: ...

    def _checked_features(self, X: Matrix, *, reset: bool) -> Matrix:
        return compact(validate_data(self, X, reset=reset, accept_sparse="csr", dtype=float))

    def _inferred(self, X: Matrix) -> Array:
        check_is_fitted(self)
        return self.infer(Rows(self._checked_features(X, reset=False)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = tags.target_tags.multi_output = True
        return tags


class DistributionEstimator(Estimator):
    """Learns from rows of degrees that sum to 1, and predicts such rows."""

    task = "ldl"

    def predict(self, X: Matrix) -> Array:
        return self._inferred(X)

    def score(self, X: Matrix, Y: Array) -> float:
        """Return the accuracy of the top label."""
        return metrics.score(["accuracy"], np.asarray(Y, float), self.predict(X))["accuracy"]

    def _checked_labels(self, Y: Array) -> Array:
        if Y.shape[1] < 2:
            raise UserError("a label distribution needs at least two labels")
        # Rows with a missing degree sum to NaN, and pass. Rounded degrees pass too.
        if (wrong := (Y < 0).any(axis=1) | (np.abs(Y.sum(axis=1) - 1) > 0.05)).any():
            raise UserError(f"Y[{wrong.argmax()}] is not non-negative degrees that sum to 1")
        return Y


class MultiLabelEstimator(Estimator):
    """Learns from labels that are 0, 1 or NaN (missing); −1 is read as 0."""

    task = "multilabel"
    takes_missing_labels = True
    threshold: ClassVar[float] = 0.5

    def decide(self, scores: Array) -> Array:
        """Turn scores into 0/1 predictions."""
        return (scores >= self.threshold).astype(np.int8)

    def decision_function(self, X: Matrix) -> Array:
        return self._inferred(X)

    def predict(self, X: Matrix) -> Array:
        return self.decide(self._inferred(X))

    def score(self, X: Matrix, Y: Array) -> float:
        """Return the per-example AUC."""
        truth = self._checked_labels(np.asarray(Y, float))
        return metrics.score(["auc"], truth, self.decision_function(X))["auc"]

    def _checked_labels(self, Y: Array) -> Array:
        if (Y == -1).any():
            if (Y == 0).any():
                raise UserError("Y mixes -1, 0 and 1; write a missing label as NaN")
            Y = np.maximum(Y, 0)
        if ((Y != 0) & (Y != 1) & ~np.isnan(Y)).any():
            raise UserError("multi-label Y must hold 0, 1 or NaN")
        return Y


def one_hot(scores: Array) -> Array:
    """Return rows with a 1 for the first highest score."""
    return (scores.argmax(axis=1)[:, None] == np.arange(scores.shape[1])).astype(float)


def observed_means(Y: Array) -> Array:
    """Return each label's mean over its observed entries, or 0 where it has none."""
    return np.nansum(Y, axis=0) / np.maximum((~np.isnan(Y)).sum(axis=0), 1)
