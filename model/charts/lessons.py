"""These are the charts that teach: a line of your own with its squares, and the surface of the loss."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ..analyses.line_sums import LineSums
from ..base.formatting import short
from ..base.messages import tr
from ..design.rows import Rows
from ..methods.least_squares.fit import LeastSquaresFit
from ..workspace.state import State
from .chart import Axis, Chart, Notice
from .fit_charts import FitChart
from .geometry import Extent, Viewport
from .shapes import Boxes, Ink, Key, Label, Line, Marker, Marks, Shape
from .ticks import round_step

HANDLE_PLACES = (0.14, 0.5, 0.86)
"""These are shares of the plot's width. The middle one slides the line, and the outer ones tilt it."""
_CONTOURS = 9


def teachable(state: State) -> LeastSquaresFit | None:
    fit = state.fit
    if not isinstance(fit, LeastSquaresFit) or fit.formula.predictors[0].per != "day":
        return None
    return fit if fit.formula.is_straight_line and fit.formula.intercept else None


def own_line(state: State, sums: LineSums) -> tuple[float, float]:
    """Until the user moves it, it lies flat, a little above the mean."""
    if state.view.own_line:
        return state.view.own_line
    spread = math.sqrt(sums.sst / sums.weight)
    step = round_step(spread / 10) if 0 < spread < math.inf else 1
    return 0.0, snapped(sums.y_mean + (spread / 2 if spread < math.inf else 0), step)


def snapped(value: float, step: float) -> float:
    return round(round(value / step) * step, 1 - math.floor(math.log10(step))) + 0.0


class SquaresChart(FitChart):
    def __init__(self, state: State, fit: LeastSquaresFit, *, flat: bool) -> None:
        """With `flat`, the line to beat is the mean of y, in place of the user's own."""
        super().__init__(state, fit.formula, fit.formula.predictor_columns[0])
        self.x, self.y = (
            replace(axis, may_be_log=False) for axis in (self.x, self.y)
        )  # Squares must be square.
        self.sums, self.flat = LineSums.of(fit), flat
        self.line = (0.0, self.sums.y_mean) if flat else own_line(state, self.sums)

    def handles(self, viewport: Viewport) -> list[tuple[float, float]]:
        """They stay on the part of the line that is in view."""
        (slope, intercept), (left, right, bottom, top) = self.line, viewport.extent
        if slope:
            enters, leaves = sorted((edge - intercept) / slope for edge in (bottom, top))
            if max(left, enters) < min(right, leaves):
                left, right = max(left, enters), min(right, leaves)
        places = [left + share * (right - left) for share in HANDLE_PLACES]
        return [] if self.flat else [(x, max(bottom, min(top, slope * x + intercept))) for x in places]

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        lines = [(self.line, Ink.OWN)]
        if not self.state.view.hide_fit:
            lines.append(((self.sums.slope, self.sums.intercept), Ink.LINE))
        shapes: list[Shape] = []
        ends = np.array(viewport.extent[:2])
        for (slope, intercept), ink in lines:
            for part in self.marked_rows(rows):
                x, y = self.place(part.used())
                fitted = slope * x + intercept
                side = (y - fitted) / viewport.pixel[1] * viewport.pixel[0]
                # On the side where the line does not run through them.
                shapes.append(
                    Boxes(
                        x,
                        y,
                        x + (side if slope < 0 else -side),
                        fitted,
                        ink,
                        min(0.16, 3 / max(len(x), 1) + 0.01),
                    )
                )
            shapes.append(Line(ends, slope * ends + intercept, ink, 3, dashed=ink is Ink.OWN and self.flat))
        return shapes + [Marks(x, y, Marker.HANDLE) for x, y in self.handles(viewport)]

    def legend(self) -> list[Key]:
        own = Key(tr("flat line at ȳ") if self.flat else tr("your line"), line=Ink.OWN, dashed=self.flat)
        best = [] if self.state.view.hide_fit else [Key(tr("best fit"), line=Ink.LINE)]
        return [own, *best, *self.styling.legend()]


class LossChart(Chart):
    x = Axis(tr("slope a"))
    y = Axis(tr("intercept b"))

    def __init__(self, state: State, fit: LeastSquaresFit) -> None:
        self.sums = sums = LineSums.of(fit)
        self.line = own_line(state, sums)
        self.hidden = state.view.hide_fit
        self.data = (fit, self.line)
        self.subject = (state.scene, fit.formula)
        self.waiting = not state.fit_is_current
        self._scale = sums.sst or sums.weight

    def bounds(self) -> Extent:
        slopes, intercepts = self.sums.contour(self._scale / 2)
        slopes, intercepts = np.append(slopes, self.line[0]), np.append(intercepts, self.line[1])
        return Extent(slopes.min(), slopes.max(), intercepts.min(), intercepts.max())

    def frame(self, bounds: Extent | None) -> Extent:
        return (bounds or self.bounds()).padded(0.2)

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        sums = self.sums
        shapes: list[Shape] = []
        for ring in range(3 if self.hidden else 1, _CONTOURS + 1):
            excess = self._scale * (ring / 4) ** 2
            slopes, intercepts = sums.contour(excess)
            shapes.append(Line(slopes, intercepts, Ink.FAINT, 1.2))
            if ring % 2 == 0:
                shapes.append(Label(slopes[24], intercepts[24], short(sums.sse + excess, 3), plated=True))
        own = sums.loss(*self.line) - sums.sse
        if not self.hidden:
            shapes += [
                Line(*sums.contour(own), Ink.OWN, 1.2),
                Marks(sums.slope, sums.intercept, Marker.TARGET),
            ]
        return [*shapes, Marks(*self.line, Marker.HANDLE)]

    def legend(self) -> list[Key]:
        own = Key(tr("your line"), Marker.HANDLE)
        return [own] if self.hidden else [own, Key(tr("minimum"), Marker.TARGET)]


def _unteachable(state: State) -> Notice:
    if state.fit and state.fit.formula.is_straight_line and state.fit.formula.predictors[0].per != "day":
        return Notice(tr("This view needs a slope per day."))
    return Notice(
        tr("This view needs a least-squares line with an intercept.") if state.fit else state.problem
    )


def squares_chart(state: State, *, flat: bool = False) -> Chart:
    if fit := teachable(state):
        return SquaresChart(state, fit, flat=flat)
    if state.fit is None and state.formula and state.axis is not None:
        return FitChart(state, state.formula, state.axis)
    return _unteachable(state)


def loss_chart(state: State) -> Chart:
    if (fit := teachable(state)) is None:
        return _unteachable(state)
    chart = LossChart(state, fit)
    representable = math.isfinite(chart.sums.loss(*chart.line)) and chart.sums.sxx > 0
    return (
        chart if representable else Notice(tr("The squares of this data are beyond the range of a double."))
    )
