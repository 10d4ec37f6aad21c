"""MSE, RMSE, MAE and R² of predictions against observations."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.errors import InputError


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
        if not len(errors):
            return Score(0, math.nan, math.nan, math.nan, math.nan)
        shares = None if weights is None else weights / weights.max()
        # Taking the first value away makes a constant exactly 0, and removes any large offset.
        deviations = observed - observed[0]
        deviations -= np.average(deviations, weights=shares)
        rmse, spread = _root_mean_square(errors, shares), _root_mean_square(deviations, shares)
        r_squared = 1 - (rmse / spread) * (rmse / spread) if spread else math.nan
        return Score(len(errors), rmse * rmse, rmse, _mean_size(errors, shares), r_squared)


def _mean_size(values: Floats, weights: Floats | None) -> float:
    return float(np.average(np.abs(values), weights=weights))


def _root_mean_square(values: Floats, weights: Floats | None) -> float:
    exponent = math.frexp(max(values.max(), -values.min()))[1]
    if abs(exponent) > 100:
        return math.ldexp(_root_mean_square(np.ldexp(values, -exponent), weights), exponent)
    return math.sqrt(np.average(np.square(values), weights=weights))


def numbers(values: ArrayLike, name: str) -> Floats:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold real numbers, in rows of equal length.") from None


def vector(values: ArrayLike, name: str) -> Floats:
    array = numbers(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(f"{name} must have shape (n,), not {array.shape}.")
    return array


def check_finite(array: Floats, name: str) -> None:
    if not (finite := np.isfinite(array)).all():
        place = np.argwhere(~finite)[0].tolist()
        raise InputError(f"{name}{place} is {array[tuple(place)]}; every value must be finite.")


def check_lengths(first: Floats, second: Floats, names: str) -> None:
    if len(first) != len(second):
        raise InputError(f"{names} must have the same length, not {len(first)} and {len(second)}.")
    if not len(first):
        raise InputError(f"{names} are empty.")


def _compared(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Floats, Floats]:
    observed, predicted = vector(y_true, "y_true"), vector(y_pred, "y_pred")
    check_lengths(observed, predicted, "y_true and y_pred")
    check_finite(observed, "y_true")
    check_finite(predicted, "y_pred")
    return observed, observed - predicted


def mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """SSE / n."""
    return float(np.mean(np.square(_compared(y_true, y_pred)[1])))


def root_mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The square root of SSE / n."""
    return _root_mean_square(_compared(y_true, y_pred)[1], None)


def mean_absolute_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The mean distance between observation and prediction."""
    return _mean_size(_compared(y_true, y_pred)[1], None)


def r2_score(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """1 - SSE / SST; NaN if `y_true` does not vary."""
    return Score.of(*_compared(y_true, y_pred)).r_squared
