"""Limited-memory BFGS for objectives that may be non-smooth and in single precision.

SciPy's L-BFGS-B copies to float64, costs more per step than our small objectives do, and
stops at the first kink. This one backtracks, and stops when progress does.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from ldlbench.arrays import Array

Objective = Callable[[Array], tuple[float, Array]]

_MEMORY = 10
_PATIENCE = 5
_BACKTRACKS = 12


def minimize(objective: Objective, x: Array, tol: float, max_iter: int) -> Array:
    """Return a minimiser. The objective should have curvature near 1.

    Stops when `_PATIENCE` steps together gain less than `tol` times the objective.
    """
    value, gradient = objective(x)
    pairs: deque[tuple[Array, Array, float]] = deque(maxlen=_MEMORY)
    history = deque([value], maxlen=_PATIENCE + 1)
    for _ in range(max_iter):
        direction = _direction(gradient, pairs)
        slope, step = float(np.vdot(gradient, direction)), 1.0
        if not slope < 0:
            break
        for _ in range(_BACKTRACKS):
            trial = x + step * direction
            trial_value, trial_gradient = objective(trial)
            if trial_value <= value + 1e-4 * step * slope:
                break
            parabola = -slope * step / (2 * (trial_value - value - slope * step))
            step *= min(0.5, max(0.1, parabola))
        else:
            break
        moved, turned = trial - x, trial_gradient - gradient
        if (curvature := float(np.vdot(moved, turned))) > 1e-10:
            pairs.append((moved, turned, curvature))
        x, value, gradient = trial, trial_value, trial_gradient
        history.append(value)
        if len(history) > _PATIENCE and history[0] - value <= tol * abs(value):
            break
    return x


def _direction(gradient: Array, pairs: deque[tuple[Array, Array, float]]) -> Array:
    direction, weights = -gradient, []
    for moved, turned, curvature in reversed(pairs):
        weights.append(float(np.vdot(moved, direction)) / curvature)
        direction -= weights[-1] * turned
    if pairs:
        _, turned, curvature = pairs[-1]
        direction *= curvature / float(np.vdot(turned, turned))
    for (moved, turned, curvature), weight in zip(pairs, reversed(weights), strict=True):
        direction += (weight - float(np.vdot(turned, direction)) / curvature) * moved
    return direction
