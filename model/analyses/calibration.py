"""Calibration reads x off a straight line, and gives its limits."""

from __future__ import annotations

import math
import statistics
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.messages import tr
from ..design.rows import Frame
from ..design.terms import DAYS_PER
from ..methods.linear import as_linear
from ..uncertainty.inference import Inference
from .prediction import Prediction


@dataclass(frozen=True)
class Unknown:
    name: str = ""
    readings: tuple[float, ...] = ()
    dilution: float = 1.0
    weight: float | None = None
    """Its value in the weights column, where the weights do not follow from x or y."""


class Estimate(NamedTuple):
    """The figures are multiplied by the dilution. The flags are judged before that."""

    x: float
    std_error: float
    low: float
    high: float
    flags: tuple[str, ...]


class Calibration:
    def __init__(self, inference: Inference) -> None:
        self.inference = inference
        self.fit = fit = as_linear(inference.fit)
        if not fit.formula.is_straight_line:
            raise InputError(
                tr("Calibration needs a straight line: one numeric predictor, degree 1, no transform.")
            )
        self._x = fit.formula.predictors[0]
        self.slope = float(fit.estimates[-1]) / DAYS_PER[self._x.per]
        if not self.slope:
            raise InputError(tr("The line is flat, so a reading says nothing about x."))

    @property
    def needs_weight(self) -> bool:
        formula = self.fit.formula
        own = (self._x.column, formula.response.column)
        return formula.weights is not None and formula.weights.column not in own

    def x_at(self, y: Floats) -> Floats:
        basis, coefficients = self.fit.basis, self.fit.coefficients.high
        offset = coefficients[0] if self.fit.formula.intercept else 0
        with np.errstate(over="ignore"):
            scaled = (basis.response_scale.plain(y) - offset) / coefficients[-1]
            return self._x.undo(basis.scales[self._x].undo(scaled))

    @property
    def _noise(self) -> float:
        """With weights the residual SD has no units of its own, so the intercept's error serves."""
        if self.fit.formula.weights is None:
            return math.nan if math.isnan(self.fit.error_scale) else self.fit.residual_sd
        return float(self.inference.std_errors[0]) if self.fit.formula.intercept else math.nan

    @property
    def detection_limit(self) -> float:
        return 3.3 * self._noise / abs(self.slope)

    @property
    def quantitation_limit(self) -> float:
        return 10 * self._noise / abs(self.slope)

    def estimate(self, unknown: Unknown) -> Estimate:
        if not unknown.readings:
            return Estimate(math.nan, math.nan, math.nan, math.nan, ())
        formula = self.fit.formula
        reading = np.array([statistics.fmean(unknown.readings)])
        columns = {self._x.column: self.x_at(reading), formula.response.column: reading}
        if formula.weights and self.needs_weight and unknown.weight is not None:
            columns[formula.weights.column] = np.array([unknown.weight])
        at = Prediction(self.inference, Frame(columns))
        scaled = math.hypot(at.line_error[0], at.reading_error[0] / math.sqrt(len(unknown.readings)))
        x = float(columns[self._x.column][0])
        error = scaled * self.fit.unit / abs(self.slope)
        reach = self.inference.multiplier * error
        flags = {
            tr("outside the standards"): at.outside()[0],
            tr("below the detection limit"): x < self.detection_limit,
            tr("below the quantitation limit"): x < self.quantitation_limit,
            tr("no weight, so no interval"): math.isnan(error)
            and self.fit.df_residual > 0
            and formula.weights,
        }
        x, error, low, high = (unknown.dilution * v for v in (x, error, x - reach, x + reach))
        return Estimate(x, error, low, high, tuple(flag for flag, raised in flags.items() if raised))
