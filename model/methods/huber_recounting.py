"""Huber's fit is found for many resamples at once, by reweighting from each one's least squares."""

import numpy as np

from ..base.arrays import Floats
from .resistant import MEDIAN_SIZE

_MOST_STEPS = 60
_SETTLED = 1e-9
"""This is the length of a step, in standard errors."""


@np.errstate(all="ignore")
def recounted_shifts(x: Floats, y: Floats, bend: float, counts: Floats) -> Floats:
    """Return the shift for each line of counts, or NaN where it does not settle. x is orthonormal."""
    rank, n = x.shape
    products = (x[:, None] * x).reshape(-1, n).T
    # Clusters make resamples of unlike sizes, which are filled up with a row that is infinitely far off.
    sizes = counts.sum(axis=1).astype(np.intp)
    times = np.column_stack([counts.astype(np.intp), sizes.max() - sizes])
    picks = np.tile(np.arange(n + 1), len(counts)).repeat(times.ravel()).reshape(len(counts), -1)
    going, shifts = np.arange(len(counts)), np.zeros((len(counts), rank))
    found, weights, residuals = np.full_like(shifts, np.nan), counts, np.broadcast_to(y, counts.shape)
    for _ in range(_MOST_STEPS):
        grams = (weights @ products).reshape(-1, rank, rank)
        is_sound = np.linalg.det(grams) > 1e-6
        grams[~is_sound] = np.eye(rank)
        steps = np.linalg.solve(grams, ((weights * residuals) @ x.T)[..., None])[..., 0]
        shifts += steps
        residuals, each = y - shifts @ x, np.arange(len(going))
        distances = np.column_stack([np.abs(residuals), np.full(len(going), np.inf)])
        ordered = np.sort(np.take_along_axis(distances, picks[going], 1))
        scales = (ordered[each, (sizes[going] - 1) // 2] + ordered[each, sizes[going] // 2]) / 2 / MEDIAN_SIZE
        is_sound &= scales > 1e-6 * np.abs(shifts).max(axis=1)
        is_done = is_sound & (np.abs(steps).max(axis=1) <= _SETTLED * scales) & (weights is not counts)
        found[going[is_done]] = shifts[is_done]
        goes_on = is_sound & ~is_done
        weights = (counts[going] * np.minimum(bend * scales[:, None] / distances[:, :-1], 1))[goes_on]
        going, shifts, residuals = going[goes_on], shifts[goes_on], residuals[goes_on]
        if not len(going):
            break
    return found.T
