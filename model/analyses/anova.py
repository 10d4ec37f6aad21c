"""The analysis of variance tests what each term adds to a least-squares fit."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from ..base import distributions
from ..base.arrays import Floats, Mask, ratio
from ..base.messages import tr
from ..design.naming import term_name
from ..design.terms import Term
from ..methods.least_squares.fit import LeastSquaresFit
from ..methods.linear import NEGLIGIBLE_ALIAS
from ..uncertainty.inference import Inference


class Source(NamedTuple):
    name: str
    df: int
    sum_of_squares: float
    mean_square: float
    f: float = math.nan
    p: float = math.nan


def anova(fit: LeastSquaresFit) -> list[Source]:
    """Each term is tested against all others, except the products and powers that contain it."""

    def source(name: str, df: int, scaled: float, tested: bool = True) -> Source:
        f = ratio(ratio(scaled, df), fit.variance) if tested else math.nan
        total = fit.sum_of_squares(scaled)
        return Source(name, df, total, ratio(total, df), f, distributions.upper_f(f, df, fit.df_residual))

    return [
        source(tr("Regression"), fit.df_model, fit.explained),
        *(source(term_name(fit.table, term), *_dropped(fit, term)) for term in fit.formula.terms),
        source(tr("Residual"), fit.df_residual, fit.sse, tested=False),
        source(tr("Total"), fit.df_model + fit.df_residual, fit.explained + fit.sse, tested=False),
    ]


def overall_test(fit: LeastSquaresFit, inference: Inference) -> tuple[float, float]:
    """Return F and p against every coefficient but the intercept being 0."""
    f = inference.covariance.wald(fit.solution.effects, int(fit.formula.intercept)) / fit.df_model
    return f, distributions.upper_f(f, fit.df_model, inference.df)


def _dropped(fit: LeastSquaresFit, term: Term) -> tuple[int, float]:
    """Return the df and the sum of squares that are lost without the term, as R's `drop1` does.

    Only combinations of its coefficients that no redundant column can stand in for are tested.
    """
    containing = fit.basis.columns_of([t for t in fit.formula.terms if Counter(term) < Counter(t)])
    above = _at_right_angles(fit.space.aliases, containing)
    own = _at_right_angles(np.hstack([fit.space.aliases, above]), containing | fit.basis.columns_of([term]))
    if not own.size:
        return 0, math.nan
    root = fit.space.root * fit.space.units[:, None]
    directions = np.linalg.qr(root.T @ np.hstack([above, own])).Q[:, above.shape[1] :]
    return own.shape[1], float(np.sum((fit.solution.effects @ directions) ** 2))


def _at_right_angles(vectors: Floats, chosen: Mask) -> Floats:
    """Return a basis of the combinations of the chosen coefficients that are orthogonal to `vectors`."""
    left, sizes, _ = np.linalg.svd(vectors[chosen])
    free = left[:, np.count_nonzero(sizes > NEGLIGIBLE_ALIAS) :]
    basis = np.zeros((len(chosen), free.shape[1]))
    basis[chosen] = free
    return basis
