"""An inference is a model with its uncertainty, from which standard errors, tests and intervals follow."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..base import distributions
from ..base.arrays import Floats
from ..base.lazy import lazy
from ..base.messages import tr
from ..design.rows import Frame
from ..methods.model import Model
from ..methods.residuals import Fitted, Residuals
from .classical import Classical
from .covariance import UNKNOWN, Covariance
from .kind import Uncertainty


@dataclass(frozen=True)
class RowSums:
    """These figures need a pass over every row."""

    mae: float
    covariance: Covariance


class Scatter(NamedTuple):
    """Intervals at some rows are made of these. The first two are scaled."""

    line_error: Floats
    noise: Floats | float
    multiplier: Floats | float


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
        return self.covariance.df or self.errors.df(self.fit)

    @property
    def example(self) -> Inference:
        """Of several groups, this is the first."""
        return self

    @property
    def work(self) -> float:
        """`completed` passes over this many values."""
        return self.fit.design.work + self.errors.work(self.fit)

    @property
    def notes(self) -> list[str]:
        return [self.covariance.note] if self.covariance.note else []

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
    def tails(self) -> list[float]:
        return [(1 - self.level) / 2, (1 + self.level) / 2]

    def reaches(self, combinations: Floats, errors: Floats) -> Floats:
        """Return the way down and up to the ends of each interval. From resamples, those are percentiles."""
        if (draws := self.covariance.draws) is None:
            return np.outer([-1, 1], self.multiplier * errors)
        return np.asarray(np.quantile(combinations.T @ draws, self.tails, axis=1))

    @lazy
    def intervals(self) -> Floats:
        fit, gradients = self.fit, self.fit.estimate_gradients
        reaches = self.reaches(gradients, self.covariance.errors_of(gradients))
        return np.array([fit.estimates + fit.in_user_units(reach) for reach in reaches])

    @property
    def ci_low(self) -> Floats:
        return np.asarray(self.intervals[0])

    @property
    def ci_high(self) -> Floats:
        return np.asarray(self.intervals[1])

    def scatter_at(self, at: Fitted[Model]) -> Scatter:
        return Scatter(self.covariance.errors_of(at.gradients), self.errors.noise(self.fit), self.multiplier)

    def resampled_at(self, frame: Frame, most: int) -> Floats | None:
        """Return the scaled predictions of the first resamples, if any, of shape (resamples, rows)."""
        draws = self.covariance.draws
        return None if draws is None else self.fit.shifted_values(frame, draws[:, :most])

    @lazy
    def why_undefined(self) -> str:
        if self.df == math.inf and not self.fit.sse and self.fit.explained:
            return ""
        if self.fit.why_undefined or not self.errors.passes_over_rows or not self.row_sums:
            return self.fit.why_undefined
        if math.isnan(self.covariance.scale) and self.covariance.note:
            return self.covariance.note
        if self.errors.clusters is not None and self.df < self.fit.rank - self.fit.formula.intercept:
            return tr("There are too few clusters to test all the slopes at once, so F is undefined.")
        if math.isnan(self.covariance.wald(np.ones(self.fit.rank), int(self.fit.formula.intercept))):
            return tr(
                "A row decides a coefficient alone, so some {errors} figures are undefined.",
                errors=self.errors.label,
            )
        return ""
