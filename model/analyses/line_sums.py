"""This is a straight line in the sums of the hand calculation, taken from the solver's own."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from ..methods.least_squares.fit import LeastSquaresFit


@dataclass(frozen=True)
class LineSums:
    """The sums are weighted if the fit is.

    Without an intercept both means are 0, and the sums are uncentred.
    """

    weight: float
    x_mean: float
    y_mean: float
    x_spread: float
    """This is the square root of Σ(x − x̄)²."""
    slope: float
    intercept: float
    sse: float
    sst: float

    @staticmethod
    def of(fit: LeastSquaresFit) -> LineSums:
        root, basis = fit.space.root, fit.basis
        x_scale, weight_unit = basis.scales[fit.formula.predictors[0]], basis.weight_scale.unit
        x_mean = y_mean = intercept = 0.0
        if fit.formula.intercept:
            x_mean = float(x_scale.undo(-root[0, 1] / root[1, 1]))
            y_mean = float(basis.response_scale.undo(fit.solution.effects[0] * root[0, 0]))
            intercept = float(fit.estimates[0])
        x_spread = x_scale.unit * math.sqrt(weight_unit) / float(root[-1, -1])
        sums = fit.sum_of_squares(fit.sse), fit.sum_of_squares(fit.sse + fit.explained)
        return LineSums(
            fit.weight * weight_unit, x_mean, y_mean, x_spread, float(fit.estimates[-1]), intercept, *sums
        )

    @property
    def sxx(self) -> float:
        return self.x_spread * self.x_spread

    @property
    def sxy(self) -> float:
        return self.slope * self.sxx

    def loss(self, slope: float, intercept: float) -> float:
        """Return Σ(y − slope·x − intercept)², without a pass over the rows."""
        tilt = (slope - self.slope) * self.x_spread
        lift = (slope - self.slope) * self.x_mean + (intercept - self.intercept)
        return self.sse + tilt * tilt + self.weight * lift * lift

    def contour(self, excess: float) -> tuple[Floats, Floats]:
        """Return the slopes and intercepts at which the loss is `excess` above its minimum: an ellipse."""
        angles, radius = np.linspace(0, 2 * np.pi, 97), math.sqrt(excess)
        tilts = radius * np.cos(angles) / self.x_spread
        lifts = radius * np.sin(angles) / math.sqrt(self.weight)
        return self.slope + tilts, self.intercept + lifts - tilts * self.x_mean


def normal_equations(fit: LeastSquaresFit) -> tuple[list[str], Floats, Floats, Floats]:
    """Return the names of the terms that were kept, XᵀWX, XᵀWy and the estimates, in the user's units."""
    kept = fit.space.kept
    with np.errstate(all="ignore"):
        units = np.ldexp(1.0, fit.basis.response_scale.exponent - np.array(fit.basis.exponents))[kept]
        factor = np.linalg.inv(fit.space.raw_root[kept])
        products = factor.T @ factor * np.outer(units, units) * fit.basis.weight_scale.unit
        sizes = np.sqrt(products.diagonal())
        products[np.abs(products) < 1e-14 * np.outer(sizes, sizes)] = 0
        estimates = fit.estimates[kept]
        return [*np.array(fit.names, object)[kept]], products, products @ estimates, estimates
