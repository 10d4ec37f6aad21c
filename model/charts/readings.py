"""The unknowns and the predictions are drawn over the fit chart, while their table is open."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..analyses.calibration import Calibration
from ..base import limits
from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.formatting import percent
from ..base.messages import tr
from ..reports.predictions import Predictor, input_columns
from ..workspace.state import State
from .geometry import Viewport
from .overlays import band
from .shapes import Ink, Key, Label, Line, Marker, Marks, Segments, Shape

_MOST_UNKNOWNS = 30
_MOST_MARKS = 300
_MOST_PERIODS = 2000


def unknowns(state: State, viewport: Viewport) -> list[Shape]:
    shown = [unknown for unknown in state.document.unknowns[:_MOST_UNKNOWNS] if unknown.readings]
    if state.view.panel != "calibrate" or not shown:
        return []
    left, bottom = viewport.x(0.0), viewport.y(viewport.height)
    try:
        x, y = Calibration(state.required(), shown).places
    except InputError:
        return []  # Their table says what is wrong.
    names = [
        Label(a, b, u.name, Ink.OWN, room=120, plated=True, moves=True)
        for a, b, u in zip(x, y, shown, strict=True)
    ]
    guides = [Segments(left, y, x, y, Ink.OWN), Segments(x, y, x, bottom, Ink.OWN)]
    return [*guides, Marks(x, y, Marker.TARGET), *names]


class Predictions(NamedTuple):
    x: Floats
    y: Floats
    low: Floats
    high: Floats
    is_forecast: bool
    """They are a forecast if they carry on the only input, in order, past the end of the data."""

    @staticmethod
    def of(state: State) -> Predictions | None:
        side, fit, axis = state.document.new_rows, state.shown_fit, state.axis
        if state.view.panel != "predict" or side is None or fit is None or axis is None:
            return None
        if not 0 < (count := side.table.order.count) <= limits.PERIODS.most:
            return None
        slots = side.table.order.slots_at(np.linspace(0, count - 1, min(count, _MOST_PERIODS)).astype(int))
        with suppress(InputError):  # Their table says what is wrong.
            at = Predictor(state.required(), side.table, strict=False).at(slots)
            x, variable = at.frame.columns[axis], next(v for v in fit.formula.predictors if v.column == axis)
            goes_on = axis not in fit.basis.levels and at.frame[variable][0] > fit.survey.spreads[variable][1]
            is_forecast = goes_on and count > 2 and (np.diff(x) > 0).all() and len(input_columns(fit)) == 1
            if is_forecast or count <= _MOST_MARKS:
                return Predictions(x, at.values, *at.prediction(), bool(is_forecast))
        return None

    def shapes(self) -> list[Shape]:
        x, y, low, high, _ = self
        if not self.is_forecast:
            return [Segments(x, low, x, high, Ink.OWN), Marks(x, y, Marker.TARGET)]
        return [
            *band(x, low, high, Ink.OWN),
            Line(x, np.array([low, high]), Ink.OWN, 0.8),
            Line(x, y, Ink.OWN, 2.4),
        ]

    @property
    def corners(self) -> tuple[Floats, Floats]:
        """The axes make room for these."""
        if not self.is_forecast:
            return np.empty(0), np.empty(0)
        return np.tile(self.x, 3), np.concatenate([self.y, self.low, self.high])

    def legend(self, level: float) -> list[Key]:
        text = tr("forecast, with its {level} band", level=percent(level))
        return [Key(text, line=Ink.OWN)] if self.is_forecast else []
