"""These give fitted values with their intervals, at any values of the predictors."""

from __future__ import annotations

import numpy as np

from ..base.arrays import Floats, Mask
from ..base.lazy import lazy
from ..design.rows import Frame
from ..methods.model import Model
from ..methods.residuals import Fitted
from ..uncertainty.inference import Inference, Scatter


class Prediction(Fitted[Model]):
    """Intervals are in the data's units. A weighted prediction interval needs the row's weight."""

    def __init__(self, inference: Inference, frame: Frame) -> None:
        super().__init__(inference.fit, frame)
        self.inference = inference

    @lazy
    def _scatter(self) -> Scatter:
        return self.inference.scatter_at(self)

    @property
    def line_error(self) -> Floats:
        """This is scaled, and so is `reading_error`."""
        return self._scatter.line_error

    @lazy
    def reading_error(self) -> Floats:
        formula, noise, frame = self.fit.formula, self._scatter.noise, self.frame
        if formula.weights is None or formula.weights.column not in frame.columns:
            return np.full(len(frame), noise if formula.weights is None else np.nan)
        if (
            formula.weights.through
        ):  # A new reading's uncertainty goes through the transform at its fitted value.
            frame = Frame(frame.columns | {formula.response.column: self.values})
        weights = np.asarray(self.fit.basis.weights(frame))
        return np.asarray(noise / np.sqrt(np.where((weights > 0) & np.isfinite(weights), weights, np.nan)))

    def confidence(self) -> tuple[Floats, Floats]:
        return self._interval(self.line_error)

    def prediction(self) -> tuple[Floats, Floats]:
        return self._interval(np.hypot(self.line_error, self.reading_error))

    def _interval(self, error: Floats) -> tuple[Floats, Floats]:
        response = self.fit.formula.response
        with np.errstate(all="ignore"):
            reach = self._scatter.multiplier * error * self.fit.unit
            low, high = self.on_model_scale - reach, self.on_model_scale + reach
        if response.power < 0:
            # A reciprocal turns the ends round, and has no value past 0.
            side = np.sign(self.on_model_scale)
            low, high = (np.where(np.sign(end) == side, end, np.nan) for end in (high, low))
        return response.undo(low), response.undo(high)

    def outside(self) -> Mask:
        """Tell where a predictor is beyond the data's range, or a row breaks a tie that all the data has."""
        outside = self.fit.breaks_a_tie(self.frame)
        for variable in self.fit.formula.predictors:
            if variable.column not in self.fit.basis.levels:
                spread, values = self.fit.survey.spreads[variable.plain], self.frame[variable.plain]
                outside |= (values < spread.low) | (values > spread.high)
        return outside
