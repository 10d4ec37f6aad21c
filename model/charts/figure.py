"""A figure is a chart with a size, a title and captions, ready for a page."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial

import numpy as np

from ..analyses.derived import derived_values
from ..base.formatting import share
from ..base.messages import tr
from ..data.selection import NOTHING
from ..methods.groups.fit import GroupedFit
from ..reports.coefficients import results_with_errors
from ..reports.metrics import metric_rows, r_squared_name
from ..reports.sheet import for_reading
from ..reports.summary import date_origins
from ..workspace.looks import AxisLook, FigureStyle, look_of, with_look
from ..workspace.state import State
from ..workspace.view import View
from .catalogue import chart_named
from .chart import Chart
from .fit_charts import FitChart
from .geometry import Extent, Viewport
from .plane import Angle, PlaneChart, plane_chart
from .shapes import Area, Line
from .typesetting import typeset

CAPTIONED = ("fit", "plane", "linearised")
"""These plots can carry the equation and R²."""
_MOST_TERMS = 12
_ONE_COLUMN = 120
"""A narrower figure is for one column of a journal, and gets smaller text."""


@dataclass(frozen=True)
class Figure(FigureStyle):
    plot: str = "fit"
    x_label: str | None = None
    y_label: str | None = None
    extent: Extent | None = None
    angle: Angle = Angle()

    @staticmethod
    def styled(style: FigureStyle, view: View, plot: str = "fit") -> Figure:
        """Bands that are on screen are in the figure too."""
        return replace(
            Figure(plot, **vars(style)),
            title=style.title if plot == "fit" else "",
            confidence_band=style.confidence_band or view.confidence_band,
            prediction_band=style.prediction_band or view.prediction_band,
        )

    @property
    def style(self) -> FigureStyle:
        return FigureStyle(**{known.name: getattr(self, known.name) for known in fields(FigureStyle)})

    @property
    def points(self) -> int:
        """This is the size of the text."""
        return self.text_size or (8 if self.width < _ONE_COLUMN else 9)

    def charts(self, state: State) -> list[Chart]:
        """Return the plot, and after it any strip of residuals."""
        view = replace(state.view, confidence_band=self.confidence_band, prediction_band=self.prediction_band)
        state = replace(state, view=view, selection=NOTHING)
        chart = chart_named(state, self.plot)
        charts = [plane_chart(state, self.angle) if isinstance(chart, PlaneChart) else chart]
        if self.residual_strip and self.plot == "fit" and state.shown_fit:
            charts.append(chart_named(state, "residuals"))
        looks = self.looks(chart, view.axes)
        for own in charts:
            own.take_looks(looks)
        return charts

    def extent_of(self, chart: Chart) -> Extent:
        """Make room for the bands too, as far as that does not crush the data."""
        bounds = chart.bounds()
        if bounds and isinstance(chart, FitChart) and (self.confidence_band or self.prediction_band):
            most, port = bounds.padded(0.4), Viewport(chart.extent_for(bounds), 200, 200, chart.scales)
            for shape in chart.shapes(port, None):
                if isinstance(shape, Area | Line):
                    x, y = np.broadcast_arrays(
                        chart.x.scale.apply(np.asarray(shape.x)), chart.y.scale.apply(np.asarray(shape.y))
                    )
                    within = (x >= bounds.left) & (x <= bounds.right)
                    bounds = bounds.union(Extent.around(x[within], y[within].clip(most.bottom, most.top)))
        return chart.extent_for(bounds)

    def looks(self, chart: Chart, known: tuple[AxisLook, ...]) -> tuple[AxisLook, ...]:
        """Add the figure's own labels to the looks of its axes."""
        for axis, title in ((chart.x, self.x_label), (chart.y, self.y_label)):
            if title is not None and axis.name:
                look = replace(look_of(axis.name, known), title=None if title == axis.name else title)
                known = with_look(known, look)
        return known

    def captions(self, state: State) -> list[str]:
        if (fit := state.shown_fit) is None or self.plot not in CAPTIONED:
            return []
        inference = state.required()
        derived = [v.statement for v in derived_values(inference, state.document.derived) if not v.problem]
        goodness = [f"{r_squared_name(fit)} = {share(fit.r_squared)}"]
        if isinstance(fit, GroupedFit):
            goodness = [tr("all groups: {figure}", figure=goodness[0])]
        goodness += [
            " = ".join(map(for_reading, row))
            for row in metric_rows(inference, ("reduced_chi_squared",)).values()
        ]
        parts = (
            (fit.equations(_MOST_TERMS), self.equation),
            (results_with_errors(inference), self.slope_error),
            (derived, self.equation or self.slope_error),
            (goodness, self.r_squared),
        )
        looks = self.looks(chart_named(state, self.plot), state.view.axes)
        spell = partial(typeset, state=state, looks=looks)
        origins = date_origins(fit, spell) if self.equation or self.slope_error else []
        return [spell(text) for texts, wanted in parts if wanted for text in texts] + origins


Draw = Callable[[Figure, State, str], bytes]
"""This paints a figure as a file of the given ending. It needs Qt, so the window's side provides it."""
