"""A solved model, and the figures that follow from its sums alone."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats, norm
from ...base.lazy import lazy
from ...data.table import Table
from ...design.basis import Basis
from ...design.formula import Formula
from ...design.naming import transformed_name, variable_name
from ...design.rows import Rows
from ...design.survey import Survey
from ...fitting.spec import Spec
from .solver import Solution

NEGLIGIBLE_ALIAS = 1e-9


@dataclass(frozen=True, eq=False)
class Fit:
    """An undefined figure is NaN, here and in all that is derived from a fit."""

    table: Table
    spec: Spec
    survey: Survey
    basis: Basis
    solution: Solution

    @property
    def formula(self) -> Formula:
        return self.basis.formula

    def blocks(self) -> Iterator[Rows]:
        return (Rows.of_block(self.table, self.formula, index) for index in self.table.blocks)

    @property
    def work(self) -> int:
        """The values that a pass over every row touches."""
        return self.table.size * (len(self.basis.regressors) + 1)

    @lazy
    def names(self) -> list[str]:
        return [regressor.name(self.table) for regressor in self.basis.regressors]

    @property
    def response_name(self) -> str:
        return variable_name(self.table, self.formula.response)

    @property
    def scale_name(self) -> str:
        """For labels with little room: log(y), whatever long name y has."""
        name = self.response_name
        return name if len(name) <= 10 else transformed_name("y", self.formula.response.power)

    @property
    def redundant(self) -> list[str]:
        return [name for name, kept in zip(self.names, self.solution.kept, strict=True) if not kept]

    @property
    def column_lengths(self) -> Floats:
        """An empty column counts as 1."""
        return np.where(self.solution.lengths > 0, self.solution.lengths, 1)

    @lazy
    def aliases(self) -> Floats:
        """These mixes of unit-length columns are 0 in every row. They are orthonormal: (p, redundant)."""
        mixes = self.solution.aliases * self.column_lengths[:, None]
        return np.asarray(np.linalg.qr(mixes / norm(mixes.T)).Q)

    def in_user_units(self, scaled: Floats) -> Floats:
        """Estimates or their errors; undefined for a redundant term."""
        with np.errstate(all="ignore"):
            values = np.ldexp(scaled, self.basis.exponents)
        return np.where(self.solution.kept & np.isfinite(values), values, np.nan)

    @lazy
    def estimates(self) -> Floats:
        return self.in_user_units(self.solution.estimates)

    @property
    def n(self) -> int:
        return self.survey.n

    @property
    def rank(self) -> int:
        return len(self.solution.effects)

    @property
    def df_model(self) -> int:
        return self.rank - self.formula.intercept

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def sse(self) -> float:
        """Scaled, like `explained`, `variance` and `weight`."""
        return self.solution.sse if self.df_residual else 0.0

    @lazy
    def explained(self) -> float:
        effects = self.solution.effects[int(self.formula.intercept) :]
        return float(effects @ effects)

    @property
    def variance(self) -> float:
        return ratio(self.sse, self.df_residual)

    @property
    def weight(self) -> float:
        if self.formula.weights is None:
            return self.n
        return self.survey.spreads[self.formula.weights].total / self.basis.weight_scale.unit

    @property
    def unit(self) -> float:
        """Of the scaled response."""
        return self.basis.response_scale.unit

    def sum_of_squares(self, scaled: float) -> float:
        return scaled * self.basis.weight_scale.unit * self.unit * self.unit

    @property
    def rmse(self) -> float:
        return math.sqrt(self.sse / self.weight) * self.unit

    @property
    def mse(self) -> float:
        mse = self.sse / self.weight * self.unit * self.unit
        return mse if math.isfinite(mse) and (mse or not self.sse) else math.nan

    @property
    def residual_sd(self) -> float:
        return math.sqrt(self.variance) * math.sqrt(self.basis.weight_scale.unit) * self.unit

    @property
    def r_squared(self) -> float:
        return ratio(self.explained, self.explained + self.sse)

    @property
    def adj_r_squared(self) -> float:
        total_variance = ratio(self.explained + self.sse, self.n - self.formula.intercept)
        return 1 - ratio(self.variance, total_variance)

    @property
    def log_likelihood(self) -> float:
        if not self.sse:
            return math.nan
        log_variance = (
            math.log(self.sse / self.n) + math.log(self.basis.weight_scale.unit) + 2 * math.log(self.unit)
        )
        return (self.survey.log_weight - self.n * (math.log(2 * math.pi) + 1 + log_variance)) / 2

    @property
    def aic(self) -> float:
        return 2 * (self.rank + 1) - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.n) * (self.rank + 1) - 2 * self.log_likelihood

    @property
    def why_undefined(self) -> str:
        """The reason for the dashes among this fit's figures, if it is the fit's own."""
        if not self.explained and not self.sse:
            return f"{self.response_name} does not vary, so there is nothing to explain."
        if not self.df_residual:
            return "With as many rows as coefficients, nothing is left to estimate the error from."
        if not self.sse:
            return "The fit is exact, so t, p and F are undefined."
        if math.isnan(self.mse):
            return "The MSE is beyond the range of a double."
        return ""


def ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.nan
