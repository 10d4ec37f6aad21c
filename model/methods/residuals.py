"""These say what a model makes of single rows: fitted values, residuals and influence."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Generic, Self, TypeVar

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.lazy import lazy
from ..design.rows import Frame, Rows
from .model import HasInfluence, Model

M = TypeVar("M", bound=Model)
_FULL_LEVERAGE = 1 - 1e-10


class Fitted(Generic[M]):
    """This is the model at any values of the predictors. Rows that lack one give NaN."""

    def __init__(self, fit: M, frame: Frame) -> None:
        self.fit = fit
        self.frame = frame

    @lazy
    def scaled(self) -> Floats:
        return self.fit.scaled_values(self.frame)

    @lazy
    def on_model_scale(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.fit.basis.response_scale.undo(self.scaled)

    @lazy
    def values(self) -> Floats:
        """These are in the data's units."""
        return self.fit.formula.response.undo(self.on_model_scale)

    @lazy
    def gradients(self) -> Floats:
        """These are the rows in coordinates where XᵀWX is the identity, of shape (rank, rows)."""
        return self.fit.gradients(self.frame)


class Residuals(Fitted[M]):
    def __init__(self, fit: M, rows: Rows) -> None:
        super().__init__(fit, rows)
        self.rows = rows

    @classmethod
    def at(cls, fit: M, slots: Ints) -> Self:
        return cls(fit, Rows.at(fit.table, fit.formula, slots))

    @classmethod
    def of_used_rows(cls, fit: M) -> Iterator[Self]:
        return (cls(fit, rows) for rows in fit.design.used_rows())

    @lazy
    def scaled_residuals(self) -> Floats:
        return self.fit.scaled_residuals(self.rows)

    @lazy
    def residuals(self) -> Floats:
        """These are on the model's scale."""
        unit = self.fit.unit
        with np.errstate(all="ignore"):
            return self.scaled_residuals if unit == 1 else self.scaled_residuals * unit

    @lazy
    def weights(self) -> Floats | None:
        return self.fit.weights(self.rows)

    def times_weight(self, values: Floats, power: float = 1) -> Floats:
        if self.weights is None:
            return values
        with np.errstate(all="ignore"):
            return values * self.weights**power

    @lazy
    def weighted(self) -> Floats:
        """These scaled residuals have equal variance, and their squares add up to the SSE."""
        return self.times_weight(self.scaled_residuals, 0.5)

    @lazy
    def weighted_gradients(self) -> Floats:
        return self.times_weight(self.gradients, 0.5)

    @lazy
    def standardised(self) -> Floats:
        """These count residual standard deviations."""
        return self.weighted / (self.fit.noise or np.nan)


class Influence(Residuals[HasInfluence]):
    """These measures mean something only for rows that are in the fit."""

    @lazy
    def leverage(self) -> Floats:
        return np.minimum(self.times_weight(np.einsum("ij,ij->j", self.gradients, self.gradients)), 1)

    @lazy
    def slack(self) -> Floats:
        """This is 1 - leverage, and is undefined for a row that the fit must pass through."""
        return np.where(self.leverage < _FULL_LEVERAGE, 1 - self.leverage, np.nan)

    @lazy
    def standardised(self) -> Floats:
        """These allow for each row's pull on the fit."""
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


def residuals_of(fit: Model) -> Iterator[Residuals[Any]]:
    """Go through the used rows, with their influence if the model has such a thing."""
    return Influence.of_used_rows(fit) if isinstance(fit, HasInfluence) else Residuals.of_used_rows(fit)
