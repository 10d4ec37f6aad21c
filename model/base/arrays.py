"""These are the kinds of array that the model passes around, and what several parts know of doubles."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

NO_SLOTS: Ints = np.empty(0, np.intp)
LARGEST_EXACT_INTEGER = 2**53


def norm(values: Floats) -> Floats:
    """Return the lengths along the last axis, scaled so that squaring cannot overflow."""
    largest = np.abs(values).max(axis=-1, keepdims=True, initial=1e-300)
    norms: Floats = largest[..., 0] * np.sqrt(np.square(values / largest).sum(axis=-1))
    return norms


def ratio(top: float, bottom: float) -> float:
    """Divide, and give NaN where that is undefined."""
    return top / bottom if bottom else math.nan
