"""Variance inflation and standardised estimates tell how far the terms of a linear model overlap."""

import math

import numpy as np

from ..base.arrays import Floats, Mask, norm
from ..design.terms import Term
from ..methods.linear import NEGLIGIBLE_ALIAS, LinearModel


def _slope_root(fit: LinearModel) -> tuple[Mask, Floats, Floats]:
    """Return the slopes that were kept, their square block of the root with unit rows, and its inverse."""
    slopes = fit.space.kept & (np.arange(len(fit.names)) > 0)
    root = fit.space.raw_root[slopes, 1:]
    root = root / norm(root)[:, None]
    return slopes, root, np.linalg.inv(root)


def variance_inflation(fit: LinearModel) -> dict[Term, float]:
    """A category gets the generalised VIF of Fox and Monette. It needs an intercept and no redundancy."""
    if not fit.formula.intercept:
        return dict.fromkeys(fit.formula.terms, math.nan)
    slopes, root, inverse = _slope_root(fit)
    factors = {}
    for term in fit.formula.terms:
        columns = fit.basis.columns_of([term])
        own = columns[slopes]
        blocks = (root[own] @ root[own].T, inverse[:, own].T @ inverse[:, own])
        logs = sum(np.linalg.slogdet(block).logabsdet for block in blocks)
        is_aliased = (np.abs(fit.space.aliases[columns]) > NEGLIGIBLE_ALIAS).any()
        factors[term] = math.exp(logs) if logs < 700 and not is_aliased else math.nan
    return factors


def standardised_estimates(fit: LinearModel) -> Floats:
    """Give each slope in standard deviations of the response per standard deviation of its column."""
    standardised = np.full(len(fit.names), np.nan)
    if fit.formula.intercept and (total := fit.explained + fit.sse):
        slopes, _, inverse = _slope_root(fit)
        spreads = norm(inverse.T)
        standardised[slopes] = (
            fit.scaled_estimates[slopes] / norm(fit.space.raw_root[slopes]) * spreads / math.sqrt(total)
        )
    return standardised
