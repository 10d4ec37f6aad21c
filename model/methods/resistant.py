"""Fits that resist wild values start from least squares, and must keep the digits that those would cost."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..base.arrays import Floats, norm
from ..base.lazy import lazy
from ..base.messages import tr
from ..base.pairs import Pair
from ..design.bulk import sample_of
from ..design.rows import Rows
from .least_squares.fit import LeastSquaresFit
from .linear import LinearModel
from .model import Method, Model
from .residuals import Residuals

FEW_ROWS = 2000
"""Resamples of so few rows are quicker together than one by one."""
MEDIAN_SIZE = 0.6745
"""Half of all normal errors are within this many standard deviations."""
_INHERITED = ("design", "sse", "explained", "noise", "error_scale", "space", "scaled_estimates")


@dataclass(frozen=True, eq=False)
class ResistantFit(LinearModel):
    least_squares: LeastSquaresFit
    usual_sizes: Floats
    """These are the sizes of an ordinary row's values in each weighted column of [X y]."""

    @property
    def noise_name(self) -> str:
        return tr("Robust residual SD")

    @classmethod
    def starting_at(cls, start: LeastSquaresFit, method: Method) -> Self:
        """Centre the response on its median, if a wild value has carried its mean far off."""
        basis, response, sample = start.basis, start.formula.response, sample_of(start.design, 200)
        old, coefficients = basis.response_scale, start.coefficients
        new = replace(old, centre=float(_middle(sample[response])))
        spread = _middle(np.abs(new.plain(sample[response])))
        if old.centre and start.sse and abs(old.scaled_centre - new.scaled_centre) > 10 * spread:
            basis = basis.rescaled({response: new})
            first = np.arange(len(basis.regressors)) == 0
            coefficients += Pair.sum_of(first * old.scaled_centre, first * -new.scaled_centre)
        columns = np.abs([*basis.matrix(sample), basis.response_scale.plain(sample[response])])
        sizes = Residuals(start, sample).times_weight(columns, 0.5)
        usual_sizes = _middle(sizes)
        usual_sizes[-1] = usual_sizes[-1] or sizes[-1].min(
            where=sizes[-1] > 0, initial=start.rmse / start.unit
        )
        return cls(
            **{name: getattr(start, name) for name in _INHERITED},
            method=method,
            basis=basis,
            coefficients=coefficients,
            least_squares=start,
            usual_sizes=usual_sizes,
        )

    def moved_to(self, previous: ResistantFit) -> Self:
        """Start where an earlier fit ended, if it has the same columns."""
        is_alike = previous.least_squares.basis.has_columns_of(self.least_squares.basis)
        if not is_alike or previous.rank != self.rank:
            return self
        return replace(self, basis=previous.basis, coefficients=previous.coefficients, noise=previous.noise)

    def settled(self, sse: float, scale: float, tolerance: float) -> Self:
        """Work out the estimates. One that is within `tolerance` scales of 0, or within rounding, is 0."""
        estimates, start = self.basis.centring.estimates(self.coefficients), self.least_squares
        blur = tolerance * scale * norm(self.space.raw_root) + self.rounding / self.space.units
        estimates[np.abs(estimates) <= blur * math.sqrt(self.n)] = 0
        explained = start.explained - max(sse - start.sse, 0)
        return replace(self, sse=sse, explained=explained, noise=scale, scaled_estimates=estimates)

    @property
    def baseline(self) -> Model:
        return self.least_squares

    @property
    def cancellation(self) -> float:
        return math.hypot(*self._mix * self.usual_sizes) / self.noise if self.noise else math.inf

    @lazy
    def rounding(self) -> float:
        """A residual within this is only the rounding of an ordinary row."""
        inputs = self.basis.centring.rounding(self.usual_sizes)
        return float(self._mix @ (1e-15 * inputs + 2e-16 * self.usual_sizes))

    @property
    def _mix(self) -> Floats:
        return np.append(np.abs(self.coefficients.high), 1)

    def scaled_residuals(self, rows: Rows) -> Floats:
        if not self.sse:
            return self.least_squares.scaled_residuals(rows)
        residuals = super().scaled_residuals(rows)
        return residuals if self.noise else np.where(np.abs(residuals) <= self.rounding, 0, residuals)


def _middle(values: Floats) -> Floats:
    """Return a middle value along the last axis."""
    return np.asarray(np.sort(values)[..., (values.shape[-1] - 1) // 2])
