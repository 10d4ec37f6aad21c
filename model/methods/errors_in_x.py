"""York's and Deming's lines allow for errors in x as well as in y."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Floats, ratio
from ..base.errors import InputError
from ..base.formatting import exact
from ..base.messages import tr
from ..base.pairs import Pair
from ..base.progress import checkpoint
from ..design.basis import Basis
from ..design.design import Design
from ..design.effort import CALL, Effort
from ..design.rows import Rows
from .least_squares.fit import LeastSquaresFit
from .least_squares.method import LeastSquares
from .linear import LinearModel
from .model import Method, Model, setting

_ANGLES, _ROWS_TO_SCAN = 48, 500
_YORK_PASSES, _DEMING_PASSES = 100, 30


@dataclass(frozen=True, eq=False)
class _Line(LinearModel):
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


@dataclass(frozen=True, eq=False)
class YorkFit(_Line):
    total_weight: float = math.nan

    has_chi_squared = True

    def weights(self, rows: Rows) -> Floats:
        """A row's weight allows for the error that its x passes on to y."""
        x_variance, y_variance = _variances(self.basis, rows)
        return np.asarray(1 / (y_variance + self.coefficients.high[-1] ** 2 * x_variance))

    @property
    def weight(self) -> float:
        return self.total_weight

    @property
    def notes(self) -> list[str]:
        return [tr("This is York's line, which allows for the uncertainties of both x and y.")]


@dataclass(frozen=True, eq=False)
class DemingFit(_Line):
    @property
    def notes(self) -> list[str]:
        assert isinstance(self.method, Deming)
        sentence = tr("This is Deming's line for var(y error)/var(x error) = {ratio}, with jackknife errors.")
        return [sentence.format(ratio=exact(self.method.ratio))]


class _Points(NamedTuple):
    """These are scaled. Without an intercept the line goes through the origin, and nothing is centred."""

    x: Floats
    y: Floats
    has_intercept: bool

    @staticmethod
    def of(start: LeastSquaresFit) -> _Points:
        basis, response = start.basis, start.formula.response
        parts = [
            (basis.matrix(r)[-1], basis.response_scale.plain(r[response])) for r in start.design.used_rows()
        ]
        x, y = map(np.concatenate, zip(*parts, strict=True))
        return _Points(x, y, start.formula.intercept)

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


def _start(design: Design, effort: Effort, passes: int) -> LeastSquaresFit:
    effort.spend(passes * (design.survey.n + 5 * CALL))
    return LeastSquares().fit(design, None, effort)


def _x_unit(basis: Basis) -> float:
    return math.prod(basis.scales[factor.variable].unit for factor in basis.regressors[-1].factors)


def _variances(basis: Basis, rows: Rows) -> tuple[Floats, Floats]:
    """Return those of x and of y, carried through their transforms, in the units of the scaled weights."""
    scale = basis.response_scale.unit * math.sqrt(basis.weight_scale.unit) / _x_unit(basis)
    with np.errstate(all="ignore"):
        return (rows.sd_of_term() * scale) ** 2, 1 / np.asarray(basis.weights(rows))


def _vertical() -> InputError:
    return InputError(tr("With errors in x the best line is vertical, as x and y are unrelated."))


@dataclass(frozen=True)
class York(Method):
    """It takes the place of least squares where x has known uncertainties too."""

    key = "york"
    title = tr("York")
    description = ""
    makes = YorkFit

    def fit(self, design: Design, previous: Model | None, effort: Effort) -> YorkFit:
        effort.spend(0 if "scipy.optimize" in sys.modules else sys.maxsize)
        start = _start(design, effort, _YORK_PASSES)
        points, parts = _Points.of(start), (_variances(start.basis, rows) for rows in design.used_rows())
        x_variance, y_variance = map(np.concatenate, zip(*parts, strict=True))
        if not np.isfinite(x_variance).all():
            raise InputError(tr("The uncertainty of x cannot be carried through its transform in every row."))
        slope = _york_slope(points, x_variance, y_variance) if start.sse else start.coefficients.high[-1]
        weights = 1 / (y_variance + slope**2 * x_variance)
        u, v = points.about_centre(weights)
        # The errors are those of a weighted line through the points' most likely true places.
        adjusted = points.x + slope * x_variance * weights * (v - slope * u)
        gradients = start.space.root.T @ np.array([np.ones(len(u)), adjusted][-start.rank :])
        shape = np.linalg.inv((gradients * weights) @ gradients.T)
        return YorkFit(
            self, **points.line(start, slope, weights), shape=shape, total_weight=float(weights.sum())
        )

    def in_r(self, arguments: str) -> str:
        return f"york({arguments})"


def _york_slope(points: _Points, x_variance: Floats, y_variance: Floats) -> float:
    """χ² can have several minima, so the line's angle is scanned before its derivative is brought to 0."""
    from scipy.optimize import brentq

    u, v = points.about_centre(None)
    steepness = float(np.sqrt((v @ v) / (u @ u)))
    level, y_variance = points._replace(y=points.y / steepness), y_variance / steepness**2

    def change(angle: float) -> float:
        cos, sin = math.cos(angle), math.sin(angle)
        weights = 1 / (y_variance * cos**2 + x_variance * sin**2)
        u, v = level.about_centre(weights)
        pulls = weights * (v * cos - u * sin)
        return float(-pulls @ (v * sin + u * cos + pulls * (sin * cos) * (x_variance - y_variance)))

    some, step = slice(None, None, len(u) // _ROWS_TO_SCAN + 1), math.pi / _ANGLES
    angles = (np.arange(_ANGLES)[:, None] + 0.5) * step - math.pi / 2
    weights = 1 / (y_variance[some] * np.cos(angles) ** 2 + x_variance[some] * np.sin(angles) ** 2)
    distances = level.y[some] * np.cos(angles) - level.x[some] * np.sin(angles)
    if points.has_intercept:
        distances -= np.average(distances, 1, weights, keepdims=True)
    angle = float(angles[(weights * distances**2).sum(axis=1).argmin(), 0])
    step = math.copysign(step, -change(angle))
    for _ in range(_ANGLES):
        if change(angle + step) * step >= 0:
            angle = brentq(change, angle, angle + step, xtol=1e-300, rtol=1e-15, disp=False)
            if abs(math.cos(angle)) > 1e-12:
                return math.tan(angle) * steepness
            break
        angle += step
    raise _vertical()


@dataclass(frozen=True)
class Deming(Method):
    ratio: float = setting(
        1, tr("Ratio"), tr("The variance of the errors in y, over that of the errors in x.")
    )

    key = "deming"
    title = tr("Deming (errors in x too)")
    description = tr("Both x and y have errors, as when two ways to measure the same thing are compared.")
    makes = DemingFit

    def fit(self, design: Design, previous: Model | None, effort: Effort) -> DemingFit:
        if not design.formula.has_one_slope or design.formula.weights:
            raise InputError(
                tr("Deming's line takes one numeric predictor, and no weights or σ for y alone.")
            )
        if not 0 < self.ratio < math.inf:
            raise InputError(tr("The ratio of the variances must be above 0."))
        start = _start(design, effort, _DEMING_PASSES)
        points, n = _Points.of(start), design.survey.n
        u, v = points.about_centre(None)
        scaled = math.sqrt(self.ratio) * _x_unit(start.basis) / start.unit
        sums = np.array([u @ u, u @ v, v @ v])
        if not math.isfinite(slope := float(_deming_slope(sums, scaled))):
            raise _vertical()
        fit = DemingFit(self, **points.line(start, slope, None))
        if not start.sse:
            return fit
        # The jackknife fits the line without each row in turn.
        share = n / (n - 1) if points.has_intercept else 1
        slopes = _deming_slope(sums[:, None] - share * np.array([u * u, u * v, v * v]), scaled)
        offsets = (slopes * u - v) / (n - 1) - (slopes - slope) * points.x.mean()
        effects = np.linalg.inv(start.space.root) @ np.array([offsets, slopes - slope][-start.rank :])
        if not np.isfinite(effects).all():
            return replace(fit, error_scale=math.nan)
        return replace(fit, shape=(n - 1) * np.atleast_2d(np.cov(effects / fit.noise, bias=True)))

    def in_r(self, arguments: str) -> str:
        return f"deming({arguments}, ratio = {exact(self.ratio)})"


def _deming_slope(sums: Floats, sd_ratio: float) -> Floats:
    """Of the two forms of the root, take the one in which nothing cancels."""
    xx, xy, yy = sums
    with np.errstate(all="ignore"):
        excess = yy / sd_ratio - xx * sd_ratio
        root = np.hypot(excess, 2 * xy)
        slopes = np.where(excess >= 0, (excess + root) / (2 * xy), 2 * xy / (root - excess))
        return np.asarray(sd_ratio * slopes)
