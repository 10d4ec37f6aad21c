"""An inference is a model with its uncertainty, from which standard errors, tests and intervals follow."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ..base import distributions
from ..base.arrays import Floats
from ..base.lazy import lazy
from ..base.messages import tr
from ..methods.model import Model
from ..methods.residuals import Residuals
from .classical import Classical
from .covariance import UNKNOWN, Covariance, Uncertainty


@dataclass(frozen=True)
class RowSums:
    """These figures need a pass over every row."""

    mae: float
    covariance: Covariance


@dataclass(frozen=True, eq=False)
class Inference:
    fit: Model
    errors: Uncertainty = field(default_factory=Classical)
    level: float = 0.95
    row_sums: RowSums | None = None
    """Until they arrive, the MAE is undefined, and so are errors that need them."""

    def completed(self) -> Inference:
        """Pass over the rows. Any thread may call this."""
        fit = self.fit
        absolute = sum(
            float(rows.times_weight(np.abs(rows.scaled_residuals)).sum())
            for rows in Residuals.of_used_rows(fit)
        )
        return replace(self, row_sums=RowSums(absolute / fit.weight * fit.unit, self.errors.covariance(fit)))

    def borrowing_from(self, earlier: Inference | None) -> Inference:
        """Take the row sums of an earlier fit of the same model, to show dimmed until the pass is done."""
        return replace(self, row_sums=earlier.row_sums) if earlier and earlier._kind == self._kind else self

    @property
    def _kind(self) -> object:
        return self.fit.formula, self.fit.method, self.fit.rank, self.errors

    @property
    def mae(self) -> float:
        return self.row_sums.mae if self.row_sums else math.nan

    @property
    def df(self) -> float:
        return self.errors.df(self.fit)

    @lazy
    def covariance(self) -> Covariance:
        if not self.errors.passes_over_rows:
            return self.errors.covariance(self.fit)
        return self.row_sums.covariance if self.row_sums else UNKNOWN

    @lazy
    def std_errors(self) -> Floats:
        return self.fit.in_user_units(self.covariance.errors_of(self.fit.estimate_gradients))

    @lazy
    def t(self) -> Floats:
        return self.fit.estimates / np.where(self.std_errors > 0, self.std_errors, np.nan)

    @lazy
    def p(self) -> Floats:
        return distributions.two_sided_t(self.t, self.df)

    @lazy
    def multiplier(self) -> float:
        return distributions.t_multiplier(self.level, self.df)

    @property
    def ci_low(self) -> Floats:
        return self.fit.estimates - self.multiplier * self.std_errors

    @property
    def ci_high(self) -> Floats:
        return self.fit.estimates + self.multiplier * self.std_errors

    @lazy
    def why_undefined(self) -> str:
        if self.df == math.inf and not self.fit.sse and self.fit.explained:
            return ""
        if self.fit.why_undefined or not self.errors.passes_over_rows or not self.row_sums:
            return self.fit.why_undefined
        if math.isnan(self.covariance.wald(np.ones(self.fit.rank), int(self.fit.formula.intercept))):
            return tr(
                "A row decides a coefficient alone, so some {errors} figures are undefined.",
                errors=self.errors.label,
            )
        return ""
