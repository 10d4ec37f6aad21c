"""These tell whether two fits can be compared, and test one that is nested in the other."""

import math

import numpy as np

from ..base.arrays import Floats
from ..base.messages import tr
from ..design.rows import Rows
from ..methods.linear import LinearModel
from ..methods.model import Model
from ..methods.residuals import Residuals
from ..uncertainty.covariance import wald
from ..uncertainty.f_test import FTest, from_squares
from ..uncertainty.inference import Inference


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


def nested_test(first: Inference, second: Inference) -> FTest | None:
    """Test fits without an `obstacle`, if one is a special case of the other. Equals have df 0.

    The test has the larger model's errors if that is linear, and else the classical ones.
    """
    small, inference = sorted((first, second), key=lambda one: one.fit.rank)
    inner, large, errors = small.fit, inference.fit, inference.errors
    df, overlap = large.rank - inner.rank, _overlap(inner, large)
    if overlap is None:
        return None
    if not df:
        return FTest(math.nan, 0, large.df_residual, math.nan)
    if errors.label and isinstance(large, LinearModel):
        extra = np.linalg.svd(overlap).Vh[inner.rank :].T
        return FTest.of(wald(large.effects @ extra, inference.covariance.of(extra)), df, inference.df)
    return from_squares(inner, large, errors)


def _overlap(small: Model, large: Model) -> Floats | None:
    """Return the products of their orthonormal columns, if the first is a special case of the second."""
    if small.formula.curve or large.formula.curve:
        return np.empty(0) if _is_same_curve_held_more(small, large) else None
    overlap = np.zeros((small.rank, large.rank))
    for ours, theirs in zip(Residuals.of_used_rows(small), Residuals.of_used_rows(large), strict=True):
        overlap += ours.weighted_gradients @ theirs.weighted_gradients.T
    return overlap if math.isclose(float(np.sum(overlap**2)), small.rank, rel_tol=1e-9) else None


def _is_same_curve_held_more(small: Model, large: Model) -> bool:
    inner, outer = small.formula.curve, large.formula.curve
    if not (inner and outer and inner.formula == outer.formula and {*inner.fixed} >= {*outer.fixed}):
        return False
    ours, theirs = small.formula.predictors, large.formula.predictors
    return len(ours) <= len(theirs) and all(
        np.array_equal([one[v] for v in ours], [other[v] for v in theirs[: len(ours)]])
        for one, other in zip(small.design.used_rows(), large.design.used_rows(), strict=True)
    )
