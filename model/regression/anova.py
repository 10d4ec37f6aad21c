"""What each term contributes: drop-one tests, variance inflation and standardised estimates."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Mask, norm
from . import distributions
from .fit import Fit, ratio
from .naming import term_name
from .spec import Term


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
    pairs = zip(fit.basis.regressors, fit.solution.kept, strict=True)
    return np.array([kept and regressor.term in terms for regressor, kept in pairs], bool)


def _dropped(fit: Fit, term: Term) -> tuple[int, float]:
    """Setting coefficients to 0 gives up the effects along their rows of the root."""
    root = fit.solution.root
    above = root[_columns_of(fit, [t for t in fit.formula.terms if Counter(term) < Counter(t)])]
    own = root[_columns_of(fit, [term])]
    if not len(own):
        return 0, math.nan
    directions = np.linalg.qr(np.vstack([above, own]).T).Q[:, len(above) :]
    return len(own), float(np.sum((fit.solution.effects @ directions) ** 2))


def _slope_root(fit: Fit) -> tuple[Mask, Floats, Floats]:
    """The slopes that were kept, their square block of the root with unit rows, and its inverse."""
    slopes = fit.solution.kept & (np.arange(len(fit.names)) > 0)
    root = fit.solution.raw_root[slopes, 1:]
    root = root / norm(root)[:, None]
    return slopes, root, np.linalg.inv(root)


def variance_inflation(fit: Fit) -> dict[Term, float]:
    """For a category, the generalised VIF of Fox and Monette. Undefined without an intercept."""
    if not fit.formula.intercept:
        return dict.fromkeys(fit.formula.terms, math.nan)
    slopes, root, inverse = _slope_root(fit)
    factors = {}
    for term in fit.formula.terms:
        own = _columns_of(fit, [term])[slopes]
        blocks = (root[own] @ root[own].T, inverse[:, own].T @ inverse[:, own])
        logs = sum(np.linalg.slogdet(block).logabsdet for block in blocks)
        factors[term] = math.exp(logs) if own.any() and logs < 700 else math.nan
    return factors


def standardised_estimates(fit: Fit) -> Floats:
    """Each slope in standard deviations of the response per standard deviation of its column."""
    standardised = np.full(len(fit.names), np.nan)
    if fit.formula.intercept and (total := fit.explained + fit.sse):
        slopes, root, inverse = _slope_root(fit)
        spreads = norm(inverse.T)
        standardised[slopes] = (root @ fit.solution.effects[1:]) * spreads / math.sqrt(total)
    return standardised
