"""LDL-DPA (Jia, Qin, Lu and Li, IEEE TNNLS 2023)."""

import numpy as np

from ldlbench.arrays import Array
from ldlbench.estimators.ldl import terms
from ldlbench.estimators.ldl.softmax import SoftmaxModel
from ldlbench.estimators.ldl.terms import Truth
from ldlbench.estimators.parameters import NonNegative


class LDLDPA(SoftmaxModel):
    """Minimises KL(D, P) − (alpha/l) Σ rank(d)·p + beta Σ (var d − var p)² + (gamma/2)‖W‖²."""

    alpha: NonNegative = 1e-3
    beta: NonNegative = 1e-3
    gamma: NonNegative = 0.0

    @property
    def penalty(self) -> float:
        return self.gamma

    def loss(self, truth: Truth, P: Array, G: Array) -> float:
        n_labels = len(P)
        # Both rows have mean 1/l, so their variances differ as their mean squares do.
        spread = np.einsum("ij,ij->j", P - truth.D, P + truth.D) / n_labels
        G += (4 * self.beta / n_labels) * spread * P - (self.alpha / n_labels) * truth.ranks
        reward = self.alpha / n_labels * float(np.vdot(truth.ranks, P))
        return terms.kl(truth, P, G) - reward + self.beta * float(spread @ spread)
