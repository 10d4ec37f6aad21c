"""Whether two fits can be compared, and the F test if one is nested in the other."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from . import distributions
from .fit import Fit, ratio
from .residuals import Residuals
from .rows import Rows


class FTest(NamedTuple):
    f: float
    df: int
    df_residual: int
    p: float


def obstacle(first: Fit, second: Fit) -> str:
    """Why their R², errors and information criteria do not measure the same thing, if so."""
    a, b = first.formula, second.formula
    if a.response != b.response:
        return "they explain different responses"
    if first.n != second.n:
        return "they use different rows"
    for one, other in zip(first.blocks(), second.blocks(), strict=False):
        one, other = one.used(), other.used()
        if not np.array_equal(one.slots, other.slots):
            return "they use different rows"
        if not np.array_equal(one[a.response], other[b.response]):
            return "the response has been edited"
        if not np.array_equal(_weights(one), _weights(other)):
            return "they have different weights"
    return ""


def _weights(rows: Rows) -> Floats:
    return np.ones(len(rows)) if rows.formula.weights is None else rows[rows.formula.weights]


def nested_test(first: Fit, second: Fit) -> FTest | None:
    """For fits without an `obstacle`. None unless one's columns can be made of the other's."""
    small, large = sorted((first, second), key=lambda fit: fit.rank)
    df = large.rank - small.rank
    if not df:
        return None
    overlap = np.zeros((small.rank, large.rank))
    for inner, outer in zip(Residuals.of_used_rows(small), Residuals.of_used_rows(large), strict=True):
        overlap += inner.weighted_orthonormal @ outer.weighted_orthonormal.T
    if not math.isclose(float(np.sum(overlap**2)), small.rank, rel_tol=1e-9):
        return None
    rescale = (small.unit / large.unit) ** 2 * small.basis.weight_scale.unit / large.basis.weight_scale.unit
    f = ratio(max(small.sse * rescale - large.sse, 0) / df, large.variance)
    return FTest(f, df, large.df_residual, distributions.upper_f(f, df, large.df_residual))
