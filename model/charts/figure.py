"""A figure is a chart with a size, a title and captions, ready for a page."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..analyses.derived import derived_values
from ..base.formatting import share
from ..data.selection import NOTHING
from ..reports.coefficients import results_with_errors
from ..reports.metrics import metric_rows, r_squared_name
from ..reports.sheet import for_reading
from ..workspace.state import State
from .catalogue import chart_named
from .chart import Chart
from .geometry import Extent
from .plane import Angle, PlaneChart, plane_chart

CAPTIONED = ("fit", "plane", "linearised")
"""These plots can carry the equation and R²."""
_MOST_TERMS = 12


@dataclass(frozen=True)
class Figure:
    plot: str = "fit"
    width: float = 160
    height: float = 110
    """These are in millimetres."""
    dpi: float = 300
    title: str = ""
    x_label: str | None = None
    y_label: str | None = None
    equation: bool = True
    r_squared: bool = True
    slope_error: bool = False
    residual_marks: bool = True
    confidence_band: bool = False
    prediction_band: bool = False
    extent: Extent | None = None
    angle: Angle = Angle()

    def chart(self, state: State) -> Chart:
        view = replace(state.view, confidence_band=self.confidence_band, prediction_band=self.prediction_band)
        state = replace(state, view=view, selection=NOTHING)
        chart = chart_named(state, self.plot)
        return plane_chart(state, self.angle) if isinstance(chart, PlaneChart) else chart

    def captions(self, state: State) -> list[str]:
        if (fit := state.shown_fit) is None or self.plot not in CAPTIONED:
            return []
        inference = state.required()
        derived = [
            value.statement
            for value in derived_values(inference, state.document.derived)
            if not value.problem
        ]
        goodness = [f"{r_squared_name(fit)} = {share(fit.r_squared)}"]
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
        return [text for texts, wanted in parts if wanted for text in texts]


Draw = Callable[[Figure, State, str], bytes]
"""This paints a figure as a file of the given ending. It needs Qt, so the window's side provides it."""
