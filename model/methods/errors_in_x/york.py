"""York's line has the least χ², given the uncertainties of each x and each y."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass

import numpy as np

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.messages import tr
from ...design.basis import Basis
from ...design.design import Design
from ...design.effort import Effort
from ...design.rows import Rows
from ..curves.descent import is_loaded
from ..model import Method, Model
from .line import Line, Points, start_from, vertical, x_unit

_ANGLES, _ROWS_TO_SCAN = 48, 500
_PASSES = 100


@dataclass(frozen=True, eq=False)
class YorkFit(Line):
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


def _variances(basis: Basis, rows: Rows) -> tuple[Floats, Floats]:
    """Return those of x and of y, carried through their transforms, in the units of the scaled weights."""
    scale = basis.response_scale.unit * math.sqrt(basis.weight_scale.unit) / x_unit(basis)
    with np.errstate(all="ignore"):
        return (rows.sd_of_term() * scale) ** 2, 1 / np.asarray(basis.weights(rows))


@dataclass(frozen=True)
class York(Method):
    """It takes the place of least squares where x has known uncertainties too."""

    key = "york"
    title = tr("York")
    description = ""
    makes = YorkFit

    def fit(self, design: Design, previous: Model | None, effort: Effort) -> YorkFit:
        effort.spend(0 if is_loaded() else sys.maxsize)
        start = start_from(design, effort, _PASSES)
        points, parts = Points.of(start), (_variances(start.basis, rows) for rows in design.used_rows())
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


def _york_slope(points: Points, x_variance: Floats, y_variance: Floats) -> float:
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
    raise vertical()
