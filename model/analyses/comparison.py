"""These tell whether two fits can be compared, and test one that is nested in the other."""

import math
from typing import NamedTuple

import numpy as np

from ..base import distributions
from ..base.arrays import Floats, ratio
from ..base.messages import tr
from ..design.rows import Rows
from ..methods.least_squares.fit import LeastSquaresFit
from ..methods.model import Model
from ..methods.residuals import Residuals


class FTest(NamedTuple):
    f: float
    df: int
    df_residual: int
    p: float


def obstacle(first: Model, second: Model) -> str:
    """Say why their R², errors and information criteria do not measure the same thing, if so."""
    a, b = first.formula, second.formula
    other_rows = tr(
        "R², the errors, AIC and BIC cannot be compared, and there is no F test: they use different rows."
    )
    if a.response != b.response:
        return tr(
            "R², the errors, AIC and BIC cannot be compared, and there is no F test: "
            "they explain different responses."
        )
    if first.n != second.n:
        return other_rows
    for one, other in zip(first.design.blocks(), second.design.blocks(), strict=False):
        one, other = one.used(), other.used()
        if not np.array_equal(one.slots, other.slots):
            return other_rows
        if not np.array_equal(one[a.response], other[b.response]):
            return tr(
                "R², the errors, AIC and BIC cannot be compared, and there is no F test: "
                "the response has been edited."
            )
        if not np.array_equal(_weights(one), _weights(other)):
            return tr(
                "R², the errors, AIC and BIC cannot be compared, and there is no F test: "
                "they have different weights."
            )
    return ""


def _weights(rows: Rows) -> Floats:
    return np.ones(len(rows)) if rows.formula.weights is None else rows[rows.formula.weights]


def nested_test(first: LeastSquaresFit, second: LeastSquaresFit) -> FTest | None:
    """Test fits without an `obstacle`, if one's columns are mixes of the other's. Equals have df 0."""
    small, large = sorted((first, second), key=lambda fit: fit.rank)
    df = large.rank - small.rank
    overlap = np.zeros((small.rank, large.rank))
    for inner, outer in zip(Residuals.of_used_rows(small), Residuals.of_used_rows(large), strict=True):
        overlap += inner.weighted_gradients @ outer.weighted_gradients.T
    if not math.isclose(float(np.sum(overlap**2)), small.rank, rel_tol=1e-9):
        return None
    if not df:
        return FTest(math.nan, 0, large.df_residual, math.nan)
    rescale = (small.unit / large.unit) ** 2 * small.basis.weight_scale.unit / large.basis.weight_scale.unit
    f = ratio(max(small.sse * rescale - large.sse, 0) / df, large.variance)
    return FTest(f, df, large.df_residual, distributions.upper_f(f, df, large.df_residual))
