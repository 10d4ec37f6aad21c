"""Every chart by name, for exports."""

import re
from collections.abc import Callable
from functools import partial

from ..base.errors import InputError
from ..base.formatting import listed
from ..base.messages import english, tr
from ..methods.penalised.method import PenalisedFit
from ..workspace.looks import AxisLook
from ..workspace.state import State
from .chart import Chart, Notice
from .coefficients import coefficient_chart
from .diagnostics import diagnostics_of
from .explore import correlation_pages, correlations_chart, distributions_chart
from .fit_charts import FitChart, ResidualChart, row_chart
from .lessons import loss_chart, squares_chart
from .linearising import linearised_axes
from .penalty import PathChart, ValidationChart, penalty_chart
from .plane import plane_chart


def charts_of(state: State) -> dict[str, tuple[str, Callable[[], Chart]]]:
    """Return each chart by name, with its title and a way to make it."""
    found: dict[str, tuple[str, Callable[[], Chart]]] = {
        "fit": (tr("Fit"), partial(row_chart, FitChart, state)),
        "residuals": (tr("Residuals"), partial(row_chart, ResidualChart, state)),
    }
    if fit := state.shown_fit:
        for name, (title, kind, about) in diagnostics_of(fit).items():
            found[name] = (title, partial(kind, state, fit, about))
    if isinstance(state.shown_fit, PenalisedFit):
        found["path"] = (tr("Slopes against λ"), partial(penalty_chart, PathChart, state))
        found["validation"] = (
            tr("Cross-validated error against λ"),
            partial(penalty_chart, ValidationChart, state),
        )
    return found | {
        "coefficients": (tr("Coefficients"), partial(coefficient_chart, state)),
        "plane": (tr("3-D plane"), partial(plane_chart, state)),
        "distributions": (tr("Distributions"), partial(distributions_chart, state)),
        "correlations": (tr("Correlations"), partial(correlations_chart, state)),
        "squares": (tr("Your line and its squares"), partial(squares_chart, state)),
        "loss": (tr("Loss surface"), partial(loss_chart, state)),
    }


def chart_named(state: State, name: str) -> Chart:
    """Pages count from 1 and follow the name, as in distributions:2 and correlations:1,2."""
    if pages := re.fullmatch("distributions:([1-9][0-9]{0,5})", name):
        chart = distributions_chart(state, int(pages[1]))
    elif pages := re.fullmatch("correlations:([1-9][0-9]{0,5}),([1-9][0-9]{0,5})", name):
        chart = correlations_chart(state, int(pages[1]), int(pages[2]))
    elif name == "correlations" and (count := len(correlation_pages(state))) > 1:
        raise InputError(
            tr(
                "The columns fill {count} pages; name two to set against each other, as in correlations:1,2.",
                count=count,
            )
        )
    elif name in (charts := charts_of(state)):
        chart = charts[name][1]()
    else:
        raise InputError(
            tr("There is no plot “{name}”; choose from {names}.", name=name, names=listed([*charts], 30))
        )
    if isinstance(chart, Notice):
        raise InputError(chart.message)
    return chart


def looks_in_use(state: State) -> tuple[AxisLook, ...]:
    """Leave out those of axes that are gone, as they would keep the names of deleted columns."""
    names = {column.name for column in state.table.columns}
    if any(look.name not in names for look in state.view.axes):
        charts = [make() for _, make in charts_of(state).values()]
        axes = [*(linearised_axes(state) or ()), *(axis for chart in charts for axis in (chart.x, chart.y))]
        names |= {english(axis.name) for axis in axes}
    return tuple(look for look in state.view.axes if look.name in names)
