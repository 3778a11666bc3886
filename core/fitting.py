"""Straight lines through points of which some are wrong."""

import numpy as np

from core.classes import Array


def robust_line(x: Array, y: Array) -> tuple[float, float]:
    """Slope, and height at zero, by Theil and Sen's method. `x` must rise."""
    # Pairs that lie close together say little about the slope.
    first, second = np.triu_indices(len(x), max(1, len(x) // 3))
    slope = float(np.median((y[second] - y[first]) / (x[second] - x[first])))
    return slope, float(np.median(y - slope * x))
