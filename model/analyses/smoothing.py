"""The smoother is Cleveland's lowess, as R has it without its robust steps."""

import numpy as np

from ..base.arrays import Floats

_SPAN = 2 / 3


@np.errstate(all="ignore")
def lowess(x: Floats, y: Floats, at: Floats) -> Floats:
    """At each place, fit a line to the nearest two thirds of the points, which count less with distance."""
    offsets = (x - at[:, None]) / np.ptp(x)
    distances, count = np.abs(offsets), max(int(_SPAN * len(x) + 1e-7), 2)
    reach = np.partition(distances, count - 1)[:, count - 1, None]
    nearness = np.where(distances > 0, distances / reach, 0).clip(max=1)
    weights = 1 - nearness * nearness * nearness
    weights *= weights * weights
    weights /= weights.sum(axis=1, keepdims=True)
    middles = (weights * offsets).sum(axis=1)
    leverages = weights * (offsets - middles[:, None])
    spreads = (leverages * offsets).sum(axis=1)
    return np.asarray(weights @ y - np.where(spreads > 1e-6, middles * (leverages @ y) / spreads, 0))
