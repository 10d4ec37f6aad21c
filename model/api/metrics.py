"""These measure predictions against observations, each an array of shape (n,)."""

import numpy as np
from numpy.typing import ArrayLike

from ..analyses.score import Score, mean_size, root_mean_square
from ..base.arrays import Floats
from .arrays import check_finite, check_lengths, sample_weights, vector


def _compared(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Floats, Floats]:
    observed, predicted = vector(y_true, "y_true"), vector(y_pred, "y_pred")
    check_lengths(y_true=observed, y_pred=predicted)
    check_finite(observed, "y_true")
    check_finite(predicted, "y_pred")
    return observed, observed - predicted


def mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Return SSE / n."""
    return float(np.mean(np.square(_compared(y_true, y_pred)[1])))


def root_mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the square root of SSE / n."""
    return root_mean_square(_compared(y_true, y_pred)[1], None)


def mean_absolute_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the mean distance between observation and prediction."""
    return mean_size(_compared(y_true, y_pred)[1], None)


def r2_score(y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None) -> float:
    """Return 1 - SSE / SST, or NaN if `y_true` does not vary."""
    observed, errors = _compared(y_true, y_pred)
    return Score.of(observed, errors, sample_weights(sample_weight, observed)).r_squared
