"""A score measures predictions against observations."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats


@dataclass(frozen=True)
class Score:
    """R² is taken about these rows' own mean, and may be negative."""

    n: int
    mse: float
    rmse: float
    mae: float
    r_squared: float

    @staticmethod
    def of(observed: Floats, errors: Floats, weights: Floats | None = None) -> Score:
        if not len(errors) or np.isnan(errors).any():
            return Score(len(errors), math.nan, math.nan, math.nan, math.nan)
        shares = None if weights is None else weights / weights.max()
        # Taking the first value away makes a constant exactly 0, and removes any large offset.
        deviations = observed - observed[0]
        deviations -= np.average(deviations, weights=shares)
        rmse, spread = root_mean_square(errors, shares), root_mean_square(deviations, shares)
        r_squared = 1 - (rmse / spread) * (rmse / spread) if spread else math.nan
        return Score(len(errors), rmse * rmse, rmse, mean_size(errors, shares), r_squared)


def mean_size(values: Floats, weights: Floats | None) -> float:
    return float(np.average(np.abs(values), weights=weights))


def root_mean_square(values: Floats, weights: Floats | None) -> float:
    exponent = math.frexp(max(values.max(), -values.min()))[1]
    if abs(exponent) > 100:
        return math.ldexp(root_mean_square(np.ldexp(values, -exponent), weights), exponent)
    return math.sqrt(np.average(np.square(values), weights=weights))
