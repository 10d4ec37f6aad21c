"""These tell whether two fits can be compared, and test one that is nested in the other."""

import math
from typing import NamedTuple

import numpy as np

from ..base import distributions
from ..base.arrays import Floats, ratio
from ..base.messages import tr
from ..design.rows import Rows
from ..methods.model import HasInfluence, Model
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


def nested_test(first: HasInfluence, second: HasInfluence) -> FTest | None:
    """Test fits without an `obstacle`, if one is a special case of the other. Equals have df 0."""
    small, large = sorted((first, second), key=lambda fit: fit.rank)
    df = large.rank - small.rank
    if not _is_special_case(small, large):
        return None
    if not df:
        return FTest(math.nan, 0, large.df_residual, math.nan)
    rescale = (small.unit / large.unit) ** 2 * small.basis.weight_scale.unit / large.basis.weight_scale.unit
    f = ratio(max(small.sse * rescale - large.sse, 0) / df, large.variance)
    return FTest(f, df, large.df_residual, distributions.upper_f(f, df, large.df_residual))


def _is_special_case(small: HasInfluence, large: HasInfluence) -> bool:
    """A curve's is the same curve with more parameters fixed. A linear model's has mixes of its columns."""
    inner, outer = small.formula.curve, large.formula.curve
    if inner or outer:
        is_same = inner and outer and inner.formula == outer.formula and {*inner.fixed} >= {*outer.fixed}
        pairs = zip(small.design.used_rows(), large.design.used_rows(), strict=True)
        return bool(is_same) and all(
            np.array_equal(
                [one[v] for v in small.formula.predictors], [other[v] for v in large.formula.predictors]
            )
            for one, other in pairs
        )
    overlap = np.zeros((small.rank, large.rank))
    for ours, theirs in zip(Residuals.of_used_rows(small), Residuals.of_used_rows(large), strict=True):
        overlap += ours.weighted_gradients @ theirs.weighted_gradients.T
    return math.isclose(float(np.sum(overlap**2)), small.rank, rel_tol=1e-9)
