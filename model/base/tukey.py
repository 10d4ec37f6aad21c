"""Tukey's p-values come from the studentised range. scipy's takes too long for each to follow a drag."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from . import distributions
from .arrays import Floats

_WIDEST = 20
"""A range beyond this comes from one pair alone, so that Bonferroni's bound is exact."""


def _bound(widths: Floats, count: int) -> Floats:
    return np.asarray(count * (count - 1) * distributions.load().ndtr(-widths / math.sqrt(2)))


@lru_cache(16)
def _log_share_of_bound(count: int) -> np.polynomial.Chebyshev:
    """Integrate over the largest of `count` normal values, for the chance that their range is wider."""

    def exactly(widths: Floats) -> Floats:
        tops, step = np.linspace(-9, 19, 561, retstep=True)
        below, far_below = distributions.load().ndtr(tops), distributions.load().ndtr(tops - widths[:, None])
        with np.errstate(divide="ignore"):
            some_far = -np.expm1((count - 1) * np.log1p(-np.minimum(far_below / below, 1)))
        density = count * np.exp(-tops * tops / 2) / math.sqrt(math.tau) * below ** (count - 1)
        return np.asarray(np.log(some_far @ density * step / _bound(widths, count)))

    return np.polynomial.Chebyshev.interpolate(exactly, 110, domain=[0, _WIDEST])


def _wider(widths: Floats, count: int) -> Floats:
    return np.asarray(_bound(widths, count) * np.exp(_log_share_of_bound(count)(np.minimum(widths, _WIDEST))))


def tukey_p(t: Floats, count: int, df: float) -> Floats:
    """Return the p-value of each t, as one of all the differences between `count` means."""
    if count == 2 or not df > 0:
        return distributions.two_sided_t(t, df)
    ranges = math.sqrt(2) * np.abs(t)
    if df == math.inf:
        return np.minimum(_wider(ranges, count), 1)

    def density(logs: Floats) -> Floats:
        return np.exp(df * (logs - np.expm1(2 * logs) / 2))

    # Average over the log of the estimated SD, on a grid about the place that matters most for each t.
    reach = 9 / math.sqrt(2 * df)
    grid = np.linspace(-reach - 30 / df, min(reach + 1 / df, 5), 80 + round(500 / df))
    logs = grid - np.log1p(t * t / df)[:, None] / 2
    chances = (density(logs) * _wider(ranges[:, None] * np.exp(logs), count)).sum(axis=1)
    return np.asarray(np.minimum(chances / density(grid).sum(), 1))


@lru_cache(16)
def tukey_multiplier(level: float, count: int, df: float) -> float:
    """So many standard errors about each difference hold them all at once, with this confidence."""
    # It lies between that of one pair alone and Bonferroni's.
    low, high = (distributions.t_multiplier(1 - (1 - level) / n, df) for n in (1, math.comb(count, 2)))
    while high - low > 1e-12 * high:
        middle = (low + high) / 2
        low, high = (middle, high) if tukey_p(np.array([middle]), count, df)[0] > 1 - level else (low, middle)
    return low
