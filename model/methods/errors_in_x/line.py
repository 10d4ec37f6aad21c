"""York's and Deming's lines both start from least squares, and differ from it only in their slope."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...base.arrays import Floats, ratio
from ...base.errors import InputError
from ...base.messages import tr
from ...base.pairs import Pair
from ...base.progress import checkpoint
from ...design.basis import Basis
from ...design.design import Design
from ...design.effort import CALL, Effort
from ...design.rows import Rows
from ..least_squares.fit import LeastSquaresFit
from ..least_squares.method import LeastSquares
from ..linear import LinearModel


@dataclass(frozen=True, eq=False)
class Line(LinearModel):
    least_squares: LeastSquaresFit
    shape: Floats | None = None

    @property
    def cancellation(self) -> float:
        return self.least_squares.cancellation

    @property
    def error_shape(self) -> Floats | None:
        return self.shape

    def scaled_residuals(self, rows: Rows) -> Floats:
        return super().scaled_residuals(rows) if self.sse else self.least_squares.scaled_residuals(rows)


class Points(NamedTuple):
    """These are scaled. Without an intercept the line goes through the origin, and nothing is centred."""

    x: Floats
    y: Floats
    has_intercept: bool

    @staticmethod
    def of(start: LeastSquaresFit) -> Points:
        basis, response = start.basis, start.formula.response
        parts = [
            (basis.matrix(r)[-1], basis.response_scale.plain(r[response])) for r in start.design.used_rows()
        ]
        x, y = map(np.concatenate, zip(*parts, strict=True))
        return Points(x, y, start.formula.intercept)

    def about_centre(self, weights: Floats | None) -> tuple[Floats, Floats]:
        checkpoint()
        if not self.has_intercept:
            return self.x, self.y
        return self.x - _mean(self.x, weights), self.y - _mean(self.y, weights)

    def line(self, start: LeastSquaresFit, slope: float, weights: Floats | None) -> dict[str, Any]:
        """Return the fields of the model that has this slope."""
        u, v = self.about_centre(weights)
        offset = [_mean(self.y - slope * self.x, weights)] if self.has_intercept else []
        coefficients = Pair(np.array([*offset, slope])) if start.sse else start.coefficients
        total, sse = (float(r @ (r if weights is None else r * weights)) for r in (v, v - slope * u))
        sse = sse if start.sse else 0.0
        noise = math.sqrt(ratio(sse, start.df_residual))
        return {
            "design": start.design,
            "basis": start.basis,
            "space": start.space,
            "least_squares": start,
            "sse": sse,
            "explained": total - sse,
            "noise": noise,
            "error_scale": noise,
            "coefficients": coefficients,
            "scaled_estimates": start.basis.centring.estimates(coefficients)
            if start.sse
            else start.scaled_estimates,
        }


def _mean(values: Floats, weights: Floats | None) -> float:
    return float(values.mean() if weights is None else values @ weights / weights.sum())


def start_from(design: Design, effort: Effort, passes: int) -> LeastSquaresFit:
    effort.spend(passes * (design.survey.n + 5 * CALL))
    return LeastSquares().fit(design, None, effort)


def x_unit(basis: Basis) -> float:
    return math.prod(basis.scales[factor.variable].unit for factor in basis.regressors[-1].factors)


def vertical() -> InputError:
    return InputError(tr("With errors in x the best line is vertical, as x and y are unrelated."))
