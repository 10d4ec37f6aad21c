"""What each term contributes: drop-one tests, variance inflation and standardised estimates."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from ..base import distributions
from ..base.arrays import Floats, Mask, norm
from ..design.naming import term_name
from ..fitting.spec import Term
from ..methods.least_squares.fit import NEGLIGIBLE_ALIAS, Fit, ratio


class Source(NamedTuple):
    name: str
    df: int
    sum_of_squares: float
    mean_square: float
    f: float = math.nan
    p: float = math.nan


def anova(fit: Fit) -> list[Source]:
    """Each term is tested against all others, except the products and powers that contain it."""

    def source(name: str, df: int, scaled: float, tested: bool = True) -> Source:
        f = ratio(ratio(scaled, df), fit.variance) if tested else math.nan
        total = fit.sum_of_squares(scaled)
        return Source(name, df, total, ratio(total, df), f, distributions.upper_f(f, df, fit.df_residual))

    return [
        source("Regression", fit.df_model, fit.explained),
        *(source(term_name(fit.table, term), *_dropped(fit, term)) for term in fit.formula.terms),
        source("Residual", fit.df_residual, fit.sse, tested=False),
        source("Total", fit.df_model + fit.df_residual, fit.explained + fit.sse, tested=False),
    ]


def _columns_of(fit: Fit, terms: list[Term]) -> Mask:
    return np.array([regressor.term in terms for regressor in fit.basis.regressors], bool)


def _dropped(fit: Fit, term: Term) -> tuple[int, float]:
    """Return the df and the sum of squares that are lost without the term, as R's `drop1` does.

    Only combinations of its coefficients that no redundant column can stand in for are tested.
    """
    containing = _columns_of(fit, [t for t in fit.formula.terms if Counter(term) < Counter(t)])
    above = _at_right_angles(fit.aliases, containing)
    own = _at_right_angles(np.hstack([fit.aliases, above]), containing | _columns_of(fit, [term]))
    if not own.size:
        return 0, math.nan
    root = fit.solution.root * fit.column_lengths[:, None]
    directions = np.linalg.qr(root.T @ np.hstack([above, own])).Q[:, above.shape[1] :]
    return own.shape[1], float(np.sum((fit.solution.effects @ directions) ** 2))


def _at_right_angles(vectors: Floats, chosen: Mask) -> Floats:
    """Return a basis of the combinations of the chosen coefficients that are orthogonal to `vectors`."""
    left, sizes, _ = np.linalg.svd(vectors[chosen])
    free = left[:, np.count_nonzero(sizes > NEGLIGIBLE_ALIAS) :]
    basis = np.zeros((len(chosen), free.shape[1]))
    basis[chosen] = free
    return basis


def _slope_root(fit: Fit) -> tuple[Mask, Floats, Floats]:
    """The slopes that were kept, their square block of the root with unit rows, and its inverse."""
    slopes = fit.solution.kept & (np.arange(len(fit.names)) > 0)
    root = fit.solution.raw_root[slopes, 1:]
    root = root / norm(root)[:, None]
    return slopes, root, np.linalg.inv(root)


def variance_inflation(fit: Fit) -> dict[Term, float]:
    """A category gets the generalised VIF of Fox and Monette. It needs an intercept and no redundancy."""
    if not fit.formula.intercept:
        return dict.fromkeys(fit.formula.terms, math.nan)
    slopes, root, inverse = _slope_root(fit)
    factors = {}
    for term in fit.formula.terms:
        columns = _columns_of(fit, [term])
        own = columns[slopes]
        blocks = (root[own] @ root[own].T, inverse[:, own].T @ inverse[:, own])
        logs = sum(np.linalg.slogdet(block).logabsdet for block in blocks)
        is_aliased = (np.abs(fit.aliases[columns]) > NEGLIGIBLE_ALIAS).any()
        factors[term] = math.exp(logs) if logs < 700 and not is_aliased else math.nan
    return factors


def standardised_estimates(fit: Fit) -> Floats:
    """Each slope in standard deviations of the response per standard deviation of its column."""
    standardised = np.full(len(fit.names), np.nan)
    if fit.formula.intercept and (total := fit.explained + fit.sse):
        slopes, root, inverse = _slope_root(fit)
        spreads = norm(inverse.T)
        standardised[slopes] = (root @ fit.solution.effects[1:]) * spreads / math.sqrt(total)
    return standardised
