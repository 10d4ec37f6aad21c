"""Standard errors, tests and intervals, classical or robust."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..base import distributions
from ..base.arrays import Floats
from ..base.lazy import lazy
from ..methods.least_squares.fit import Fit, ratio
from ..methods.least_squares.residuals import Residuals

_SLACK_POWERS = {"HC2": 0.5, "HC3": 1.0}


@dataclass(frozen=True)
class RowSums:
    """The figures that need a pass over every row."""

    mae: float
    sandwich: Floats | None
    """The robust covariance of the effects, if the spec asks for one."""

    @staticmethod
    def of(fit: Fit) -> RowSums:
        kind = fit.spec.robust
        absolute, sandwich = 0.0, np.zeros((fit.rank, fit.rank))
        for rows in Residuals.of_used_rows(fit):
            absolute += float(rows.times_weight(np.abs(rows.scaled_residuals)).sum())
            if kind:
                sizes = rows.weighted
                if kind in _SLACK_POWERS:
                    sizes = sizes / rows.slack ** _SLACK_POWERS[kind]
                scores = rows.weighted_orthonormal * sizes
                sandwich += scores @ scores.T
        if kind == "HC1" or not fit.df_residual:
            sandwich *= ratio(fit.n, fit.df_residual)
        return RowSums(absolute / fit.weight * fit.unit, sandwich if kind else None)


@dataclass(frozen=True, eq=False)
class Inference:
    fit: Fit
    row_sums: RowSums | None = None
    """Until they arrive, the MAE and robust errors are undefined."""

    @staticmethod
    def of(fit: Fit) -> Inference:
        return Inference(fit, RowSums.of(fit))

    @property
    def mae(self) -> float:
        return self.row_sums.mae if self.row_sums else math.nan

    @lazy
    def _sandwich(self) -> Floats | None:
        sandwich = self.row_sums.sandwich if self.row_sums else None
        usable = sandwich is not None and len(sandwich) == self.fit.rank
        return sandwich if usable and sandwich is not None and np.isfinite(sandwich).all() else None

    def errors_of(self, combinations: Floats) -> Floats:
        """The scaled standard errors of combinations of the effects, shape (rank, count)."""
        with np.errstate(all="ignore"):
            if not self.fit.spec.robust:
                return _lengths(combinations) * math.sqrt(self.fit.variance)
            if self._sandwich is None:
                return np.full(combinations.shape[1], np.nan)
            variances, directions = np.linalg.eigh(self._sandwich)
            return _lengths((directions * np.sqrt(variances.clip(0))).T @ combinations)

    @lazy
    def std_errors(self) -> Floats:
        return self.fit.in_user_units(self.errors_of(self.fit.solution.raw_root.T))

    @lazy
    def t(self) -> Floats:
        return self.fit.estimates / np.where(self.std_errors > 0, self.std_errors, np.nan)

    @lazy
    def p(self) -> Floats:
        return distributions.two_sided_t(self.t, self.fit.df_residual)

    @lazy
    def multiplier(self) -> float:
        return distributions.t_multiplier(self.fit.spec.level, self.fit.df_residual)

    @property
    def ci_low(self) -> Floats:
        return self.fit.estimates - self.multiplier * self.std_errors

    @property
    def ci_high(self) -> Floats:
        return self.fit.estimates + self.multiplier * self.std_errors

    @lazy
    def f_statistic(self) -> float:
        """That every coefficient but the intercept is 0."""
        fit = self.fit
        if not fit.spec.robust:
            return ratio(fit.explained / fit.df_model, fit.variance)
        first = int(fit.formula.intercept)
        if self._sandwich is None:
            return math.nan
        variances, directions = np.linalg.eigh(self._sandwich[first:, first:])
        if variances[0] <= 1e-14 * variances[-1]:
            return math.nan
        return float(np.sum((fit.solution.effects[first:] @ directions) ** 2 / variances)) / fit.df_model

    @property
    def f_p(self) -> float:
        return distributions.upper_f(self.f_statistic, self.fit.df_model, self.fit.df_residual)

    @property
    def why_undefined(self) -> str:
        if self.fit.why_undefined or not self.fit.spec.robust or not self.row_sums:
            return self.fit.why_undefined
        if math.isnan(self.f_statistic):
            return f"A row decides a coefficient alone, so some {self.fit.spec.robust} figures are undefined."
        return ""


def _lengths(columns: Floats) -> Floats:
    squares = np.einsum("ij,ij->j", columns, columns)
    return np.asarray(np.hypot.reduce(np.abs(columns)) if np.isinf(squares).any() else np.sqrt(squares))
