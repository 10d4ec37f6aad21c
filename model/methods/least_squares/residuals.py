"""What a fit says about single rows: fitted values, residuals and influence."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.lazy import lazy
from ...base.pairs import Pair
from ...design.rows import Frame, Rows
from .far_values import exact_residuals
from .fit import Fit

_NEAR_PERFECT = 300
"""Past this much cancellation, residuals taken in plain doubles would have under 13 digits."""
_BEYOND_PAIRS = 1e12
_FULL_LEVERAGE = 1 - 1e-10


class Fitted:
    """The model at any values of the predictors. Rows that lack one give NaN."""

    def __init__(self, fit: Fit, frame: Frame) -> None:
        self.fit = fit
        self.frame = frame

    @lazy
    def columns(self) -> list[Floats]:
        with np.errstate(all="ignore"):
            return self.fit.basis.columns(self.frame)

    @lazy
    def scaled(self) -> Floats:
        total = np.zeros(len(self.frame))
        with np.errstate(all="ignore"):
            for coefficient, column in zip(self.fit.solution.coefficients.high, self.columns, strict=True):
                total += coefficient * column
        for column_id, levels in self.fit.basis.levels.items():
            total[~np.isin(self.frame.columns[column_id], levels)] = np.nan
        return total

    @lazy
    def on_model_scale(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.fit.basis.response_scale.undo(self.scaled)

    @lazy
    def values(self) -> Floats:
        """In the data's units."""
        return self.fit.formula.response.undo(self.on_model_scale)

    @lazy
    def orthonormal(self) -> Floats:
        """The rows in coordinates where XᵀWX is the identity. Shape (rank, rows)."""
        with np.errstate(all="ignore"):
            return np.asarray(self.fit.solution.root.T @ np.array(self.columns))


class Residuals(Fitted):
    """Influence measures mean something only for rows that are in the fit."""

    def __init__(self, fit: Fit, rows: Rows) -> None:
        super().__init__(fit, rows)
        self.rows = rows

    @staticmethod
    def at(fit: Fit, slots: Ints) -> Residuals:
        return Residuals(fit, Rows.at(fit.table, fit.formula, slots))

    @staticmethod
    def of_used_rows(fit: Fit) -> Iterator[Residuals]:
        return (Residuals(fit, rows) for block in fit.blocks() if len(rows := block.used()))

    @lazy
    def scaled_residuals(self) -> Floats:
        fit = self.fit
        with np.errstate(all="ignore"):
            observed = fit.basis.response_scale.plain(self.rows[fit.formula.response])
            residuals = observed - self.scaled
            if not fit.sse:
                return np.where(self.rows.is_used, 0.0, residuals)
            if fit.solution.size < _NEAR_PERFECT * fit.sse**0.5:
                return residuals
            *columns, precise = everything = fit.basis.precise_columns(self.rows)
            high, low = fit.solution.coefficients.high, np.asarray(fit.solution.coefficients.low)
            for j, column in enumerate(columns):
                precise += column * Pair(-high[j], -low[j])
            residuals = np.where(np.isfinite(residuals), precise.high, np.nan)
            if fit.solution.all_digits is not None:
                sizes = np.abs(high) @ np.abs([column.high for column in columns])
                far = np.flatnonzero((sizes > _BEYOND_PAIRS * fit.sse**0.5) & np.isfinite(residuals))
                residuals[far] = exact_residuals(everything, fit.solution.all_digits, far)
        return residuals

    @lazy
    def residuals(self) -> Floats:
        """On the model's scale."""
        unit = self.fit.unit
        with np.errstate(all="ignore"):
            return self.scaled_residuals if unit == 1 else self.scaled_residuals * unit

    @lazy
    def weights(self) -> Floats | None:
        return self.fit.basis.weights(self.rows)

    def times_weight(self, values: Floats, power: float = 1) -> Floats:
        with np.errstate(all="ignore"):
            return values if self.weights is None else values * self.weights**power

    @lazy
    def weighted(self) -> Floats:
        """Scaled residuals of equal variance, whose squares add up to the SSE."""
        return self.times_weight(self.scaled_residuals, 0.5)

    @lazy
    def weighted_orthonormal(self) -> Floats:
        return self.times_weight(self.orthonormal, 0.5)

    @lazy
    def leverage(self) -> Floats:
        return np.minimum(self.times_weight(np.einsum("ij,ij->j", self.orthonormal, self.orthonormal)), 1)

    @lazy
    def slack(self) -> Floats:
        """1 - leverage; undefined for a row that the fit must pass through."""
        return np.where(self.leverage < _FULL_LEVERAGE, 1 - self.leverage, np.nan)

    @lazy
    def standardised(self) -> Floats:
        return np.asarray(self.weighted / np.sqrt((self.fit.variance or np.nan) * self.slack))

    @lazy
    def studentised(self) -> Floats:
        """These are against the residual SD of the fit without the row."""
        df = self.fit.df_residual
        rest = df - self.standardised**2
        return self.standardised * np.sqrt((df - 1 or np.nan) / np.where(rest > 1e-12 * df, rest, np.nan))

    @lazy
    def cooks_distance(self) -> Floats:
        return self.standardised**2 * self.leverage / (self.slack * self.fit.rank)
