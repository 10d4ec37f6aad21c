"""Every chart by name, for exports."""

from collections.abc import Callable
from functools import partial

from ..errors import InputError
from ..formatting import listed
from ..state import State
from .chart import Chart, Notice
from .diagnostics import diagnostics_of
from .explore import correlations_chart, distributions_chart
from .fit_charts import FitChart, ResidualChart, row_chart
from .lessons import loss_chart, squares_chart
from .plane import plane_chart


def charts_of(state: State) -> dict[str, tuple[str, Callable[[], Chart]]]:
    """By name: a title, and a way to make the chart."""
    found: dict[str, tuple[str, Callable[[], Chart]]] = {
        "fit": ("Fit", partial(row_chart, FitChart, state)),
        "residuals": ("Residuals", partial(row_chart, ResidualChart, state)),
    }
    if fit := state.shown_fit:
        for name, (title, kind, about) in diagnostics_of(fit).items():
            found[name] = (title, partial(kind, state, fit, about))
    return found | {
        "plane": ("3-D plane", partial(plane_chart, state)),
        "distributions": ("Distributions", partial(distributions_chart, state)),
        "correlations": ("Correlations", partial(correlations_chart, state)),
        "squares": ("Your line and its squares", partial(squares_chart, state)),
        "loss": ("Loss surface", partial(loss_chart, state)),
    }


def chart_named(state: State, name: str) -> Chart:
    if name not in (charts := charts_of(state)):
        raise InputError(f"There is no plot “{name}”; choose from {listed([*charts], 30)}.")
    if isinstance(chart := charts[name][1](), Notice):
        raise InputError(chart.message)
    return chart
