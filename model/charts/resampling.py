"""These charts teach what a standard error is: the lines of many resamples, and their slopes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..base.arrays import Floats
from ..base.messages import tr
from ..design.rows import Rows
from ..uncertainty.bootstrap import Bootstrap
from ..uncertainty.inference import Inference
from ..workspace.state import State
from ..workspace.view import View
from . import overlays
from .chart import Axis, Chart, Notice
from .fit_charts import FitChart
from .geometry import Extent, Viewport
from .shapes import Boxes, Ink, Key, Line, Shape

MOST_RESAMPLES = 1000
_MOST_LINES, _BINS = 150, 31


def resampled(state: State) -> Inference:
    """Any thread may call this. The resamples stay the same ones while the data is edited."""
    spec, fit = state.document.spec, state.required().fit
    return Inference(fit, Bootstrap(MOST_RESAMPLES, spec.errors.clusters, spec.seed)).completed()


def resampled_slopes(inference: Inference, count: int) -> Floats:
    fit, draws = inference.fit, inference.covariance.draws
    if draws is None:
        return np.empty(0)
    per_unit = fit.per_unit[-1]
    return np.asarray(fit.estimates[-1] + fit.estimate_gradients[:, -1] @ draws[:, :count] * per_unit)


class FanChart(FitChart):
    def __init__(self, state: State, resamples: Inference | None, count: int) -> None:
        assert state.formula and state.axis is not None
        super().__init__(state, state.formula, state.axis)
        self._resamples, self._count = resamples, count

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        if self.state.shown_fit is None:
            return []
        shapes = overlays.curves(replace(self.state, view=View()), viewport, self.styling)
        if self._resamples and self._count:
            count = min(self._count, _MOST_LINES)
            return overlays.fan(self._resamples, self.axis, None, viewport, self.styling, count) + shapes
        return shapes

    def legend(self) -> list[Key]:
        return [Key(tr("fit to the data"), line=Ink.LINE), Key(tr("faint: resampled fits"))]


class SlopesChart(Chart):
    x, y = Axis(tr("slope")), Axis(tr("resamples"))

    def __init__(self, state: State, resamples: Inference, count: int) -> None:
        self._slopes, self._slope = resampled_slopes(resamples, count), float(resamples.fit.estimates[-1])
        self._edges = self._slope + np.linspace(-4, 4, _BINS + 1) * resamples.std_errors[-1]
        self._counts = np.histogram(self._slopes.clip(*self._edges[[0, -1]]), self._edges)[0]
        self.key = self.data = (resamples, count)
        self.subject = (state.scene, resamples.fit.formula, count)

    def bounds(self) -> Extent:
        return Extent(self._edges[0], self._edges[-1], 0, max(int(self._counts.max()), 4))

    def frame(self, bounds: Extent | None) -> Extent:
        return self.bounds().padded(0.02, above=0.35)._replace(bottom=0)

    def shapes(self, viewport: Viewport, rows: Rows | None) -> list[Shape]:
        shapes: list[Shape] = [Boxes(self._edges[:-1], 0, self._edges[1:], self._counts, Ink.LINE, 0.3)]
        if len(self._slopes) > 1:
            reach, height = float(self._slopes.std(ddof=1)), 1.08 * self.bounds().top
            shapes.append(Line((self._slope - reach, self._slope + reach), (height, height), Ink.OWN, 3))
        return shapes

    def legend(self) -> list[Key]:
        return [Key(tr("slope ± SD"), line=Ink.OWN)]


def slopes_chart(state: State, resamples: Inference | None, count: int) -> Chart:
    if resamples is None or state.shown_fit is None:
        return Notice(state.problem or state.waiting_text)
    if not resamples.std_errors[-1] > 1e-12 * abs(resamples.fit.estimates[-1]):
        return Notice(resamples.why_undefined)
    return SlopesChart(state, resamples, count)
