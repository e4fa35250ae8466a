"""LDL-LRR (Jia, Shen, Li, Lu and Zhu, IEEE TKDE 2023)."""

import numpy as np

from ldlbench.arrays import Array
from ldlbench.estimators.ldl import terms
from ldlbench.estimators.ldl.softmax import SoftmaxModel
from ldlbench.estimators.ldl.terms import Truth
from ldlbench.estimators.parameters import NonNegative

_STEEPNESS = 100


class LDLLRR(SoftmaxModel):
    """Keeps the order of the labels. Minimises KL(D, P) + (beta/2)‖W‖² plus

    ranking_weight/(n·l²) · Σ_i Σ_{d_u > d_v} (d_u − d_v)² ln(1 + exp(−100(p_u − p_v)))
    """

    ranking_weight: NonNegative = 1e-3
    beta: NonNegative = 1e-3

    @property
    def penalty(self) -> float:
        return self.beta

    def loss(self, truth: Truth, P: Array, G: Array) -> float:
        value, weight = terms.kl(truth, P, G), self.ranking_weight / (P.size * len(P))
        if not weight:
            return value
        for gap in range(1, len(P)):  # all pairs of labels that lie `gap` apart
            lead = truth.D[gap:] - truth.D[:-gap]
            direction = terms.signs(lead, -_STEEPNESS)
            odds = np.exp((direction * (P[gap:] - P[:-gap])).clip(-30, 80))
            lead *= weight * lead
            value += float(np.vdot(lead, np.log(1 + odds)))
            slope = lead * direction * (odds / (1 + odds))
            G[gap:] += slope
            G[:-gap] -= slope
        return value
