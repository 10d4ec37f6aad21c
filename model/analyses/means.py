"""Adjusted means are as in R's `emmeans`: numbers stand at their means, and other categories count evenly."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.tukey import tukey_multiplier, tukey_p
from ..design.recipe import Factor
from ..methods.linear import LinearModel, as_linear
from ..uncertainty.inference import Inference

MOST_COMPARED_LEVELS = 30


class Mean(NamedTuple):
    term: str
    level: str
    estimate: float
    std_error: float
    ci_low: float
    ci_high: float


class Difference(NamedTuple):
    term: str
    levels: tuple[str, str]
    estimate: float
    std_error: float
    p: float
    ci_low: float
    ci_high: float


def _average_rows(fit: LinearModel, column: int, levels: list[float]) -> Floats:
    """Return the mean row of the centred columns for each level, of shape (p, levels)."""
    basis = fit.basis

    def value(factor: Factor) -> Floats | float:
        own = factor.variable.column
        if factor.level is None:
            return basis.scales[factor.variable].plain(
                factor.variable.apply(np.array(fit.design.usual_values[own]))
            )
        return np.equal(levels, factor.level) * 1.0 if own == column else 1 / len(basis.levels[own])

    return np.array([math.prod(map(value, r.factors), start=np.ones(len(levels))) for r in basis.regressors])


def _figures(inference: Inference, rows: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the scaled values of these mixes of the coefficients, their errors, and their gradients."""
    fit = as_linear(inference.fit)
    known, gradients = np.where(fit.space.breaks_a_tie(rows), np.nan, 1), fit.space.root.T @ rows
    return (
        known * (fit.coefficients.high @ rows),
        known * inference.covariance.errors_of(gradients),
        gradients,
    )


def adjusted_means(inference: Inference) -> list[Mean]:
    """They are on the model's scale. A mean that rests on a combination without any rows is undefined."""
    fit, found = as_linear(inference.fit), list[Mean]()
    for column in (fit.table[i] for i in fit.basis.levels):
        levels = column.in_order(fit.basis.levels[column.id])
        values, errors, gradients = _figures(inference, _average_rows(fit, column.id, levels))
        low, high = fit.basis.response_scale.undo(values + inference.reaches(gradients, errors))
        figures = np.transpose([fit.basis.response_scale.undo(values), errors * fit.unit, low, high]).tolist()
        found += [
            Mean(column.name, column.name_of(level), *own) for level, own in zip(levels, figures, strict=True)
        ]
    return found


def differences(inference: Inference) -> list[Difference]:
    """Each is the first level less the second. Its p and interval allow for all the pairs of its category."""
    fit, found = as_linear(inference.fit), list[Difference]()
    for column in (
        fit.table[i] for i, keys in fit.basis.levels.items() if 1 < len(keys) <= MOST_COMPARED_LEVELS
    ):
        levels = column.in_order(fit.basis.levels[column.id])
        rows, (firsts, seconds) = _average_rows(fit, column.id, levels), np.triu_indices(len(levels), 1)
        values, errors, _ = _figures(inference, rows[:, firsts] - rows[:, seconds])
        p = tukey_p(values / np.where(errors > 0, errors, np.nan), len(levels), inference.df)
        values, errors = values * fit.unit, errors * fit.unit
        reach = tukey_multiplier(inference.level, len(levels), inference.df) * errors
        figures = np.transpose([values, errors, p, values - reach, values + reach]).tolist()
        pairs = combinations(map(column.name_of, levels), 2)
        found += [Difference(column.name, pair, *own) for pair, own in zip(pairs, figures, strict=True)]
    return found
