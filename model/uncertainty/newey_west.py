"""Newey and West's errors let each row depend on the few that come before it in time."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..base.arrays import Floats
from ..base.messages import tr
from ..data.blocks import BLOCK
from ..data.column import Column, Kind
from ..design.excerpts import used_slots
from ..methods.model import HasInfluence, Model
from ..methods.residuals import Residuals
from .covariance import UNKNOWN, Covariance
from .kind import Uncertainty


@dataclass(frozen=True)
class NeweyWest(Uncertainty):
    lag: int | None = None
    """None takes the usual rule of thumb."""

    needs = HasInfluence

    @property
    def title(self) -> str:
        return tr("Newey-West, for a series")

    @property
    def label(self) -> str:
        return tr("Newey-West")

    def lag_for(self, fit: Model) -> int:
        return math.floor(4 * (fit.n / 100) ** (2 / 9)) if self.lag is None else self.lag

    def record(self, fit: Model) -> dict[str, object]:
        return {"newey_west": self.lag_for(fit.example) if fit.example is fit else self.lag}

    def covariance(self, fit: Model) -> Covariance:
        """The sum with Bartlett's weights is that of the squares of moving sums of the scores."""
        if (lag := self.lag_for(fit)) >= fit.n:
            return Covariance(math.nan, note=tr("The lag must be less than the number of rows."))
        if not fit.df_residual:
            return UNKNOWN
        sandwich, before = np.zeros((fit.rank, fit.rank)), np.zeros((fit.rank, lag + 1))
        for scores in chain(_scores_in_order(fit), [before[:, 1:]]):
            joined = np.hstack([before, scores])
            before = joined[:, -lag - 1 :].copy()
            running = joined.cumsum(axis=1, out=joined)
            moving = running[:, lag + 1 :] - running[:, : -lag - 1]
            sandwich += moving @ moving.T
        if dates := _dates(fit):
            note = tr(
                "The errors allow for dependence up to lag {lag:,}, in order of {name}.",
                lag=lag,
                name=dates.name,
            )
        else:
            note = tr("The errors allow for dependence up to lag {lag:,}, in the order of the rows.", lag=lag)
        return Covariance(1, sandwich * (fit.n / fit.df_residual / (lag + 1)), note=note)

    def in_r(self, fit: Model, names: Mapping[int, str]) -> str:
        lag = "floor(4 * (nrow(d) / 100)^(2 / 9))" if self.lag is None else self.lag
        order = f", order.by = d${names[dates.id]}" if (dates := _dates(fit)) else ""
        return f"sandwich::NeweyWest(fit, lag = {lag}, prewhite = FALSE, adjust = TRUE{order})"


def _dates(fit: Model) -> Column | None:
    columns = (fit.table[i] for i in fit.formula.predictor_columns if i not in fit.basis.levels)
    return next((column for column in columns if column.kind is Kind.DATE), None)


def _scores_in_order(fit: Model) -> Iterator[Floats]:
    parts = Residuals.of_used_rows(fit)
    if (dates := _dates(fit)) or len(fit.table.runs) > 1:
        slots = used_slots(fit.design)
        slots = slots[dates.values.take(slots).argsort(kind="stable")] if dates else slots
        parts = (Residuals.at(fit, slots[start : start + BLOCK]) for start in range(0, fit.n, BLOCK))
    return (rows.weighted_gradients * rows.weighted for rows in parts)
