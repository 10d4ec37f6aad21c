"""These options say what a figure shows, and how. One that is left out keeps the project's setting."""

import argparse
import re
from dataclasses import fields, replace

from ..base.errors import InputError
from ..base.messages import tr
from ..charts.catalogue import chart_named
from ..charts.chart import Axis
from ..charts.figure import Figure
from ..charts.linearising import linearised_axes
from ..uncertainty.bootstrap import Bootstrap
from ..workspace import looks
from ..workspace.state import State
from .numbers import whole_number


def _colour(text: str) -> str:
    if not re.fullmatch("#?[0-9a-fA-F]{6}", text):
        raise argparse.ArgumentTypeError(tr("needs a colour such as #0072b2, not “{text}”", text=text))
    return f"#{text.removeprefix('#').lower()}"


def add_figure_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(tr("figure")).add_argument
    add("--plot", default="fit", help=tr("fit, residuals, qq, leverage, plane and others"))
    add("--size", metavar="WxH", help=tr("in millimetres (default 160x110)"))
    add("--dpi", type=whole_number(30, 100_000), help=tr("for PNG (default 300)"))
    for text in ("title", "x-label", "y-label"):
        add(f"--{text}", metavar="TEXT")
    for side in "xy":
        add(f"--{side}-range", metavar="LOW..HIGH", help=tr("either end may be left out"))
        add(f"--{side}-log", action="store_true", help=tr("use a log scale"))
    add("--no-equation", action="store_true", help=tr("leave out the equation and R²"))
    add("--means", action="store_true", help=tr("show replicates as their mean ± SD"))
    add("--fan", action="store_true", help=tr("draw some of the lines of --bootstrap"))
    add("--bands", action="store_true", help=tr("draw confidence and prediction bands"))
    add("--linearised", action="store_true", help=tr("put the model's transforms on the axes"))
    for name, text in (
        ("slope-error", tr("add the slope, or the parameters, ± standard error")),
        ("residual-strip", tr("plot the residuals below the fit")),
        ("residual-marks", tr("join each point to the fit")),
        ("open-markers", tr("draw the points as outlines")),
        ("grid", tr("draw lines at the ticks")),
    ):
        add(f"--{name}", action=argparse.BooleanOptionalAction, help=text)
    add("--font", metavar="NAME")
    add("--text-size", metavar="POINTS", type=whole_number(*looks.TEXT_SIZES))
    add("--palette", choices=looks.PALETTES)
    add("--marker", choices=looks.SYMBOLS)
    for name in ("point-colour", "line-colour"):
        add(f"--{name}", metavar="#RRGGBB", type=_colour)
    for name in ("marker-size", "line-width"):
        add(f"--{name}", metavar="PERCENT", type=whole_number(*looks.PERCENTS))
    for name in ("legend", "equation-place"):
        add(f"--{name}", choices=looks.PLACES)


def figure_of(arguments: argparse.Namespace, state: State) -> Figure:
    figure = Figure.styled(state.view.figure or looks.FigureStyle(), state.view, arguments.plot)
    given = {known.name: getattr(arguments, known.name, None) for known in fields(Figure)}
    figure = replace(figure, **{name: value for name, value in given.items() if value is not None})
    if arguments.size:
        size = re.fullmatch(r"([0-9]{2,3})x([0-9]{2,3})", arguments.size)
        if size is None or min(map(int, size.groups())) < 40:
            raise InputError(tr("Give --size in millimetres from 40 to 999, such as 160x110."))
        figure = replace(figure, width=int(size[1]), height=int(size[2]))
    if arguments.no_equation:
        figure = replace(figure, equation=False, r_squared=False)
    return replace(figure, confidence_band=True, prediction_band=True) if arguments.bands else figure


def with_view(state: State, arguments: argparse.Namespace) -> State:
    if arguments.fan and not isinstance(state.document.spec.errors, Bootstrap):
        raise InputError(tr("--fan draws the lines of --bootstrap."))
    if arguments.linearised and not linearised_axes(state):
        raise InputError(tr("--linearised needs a transform that makes the fit a straight line."))
    switches = {name: True for name in ("means", "fan", "linearised") if getattr(arguments, name)}
    state = replace(state, view=replace(state.view, **switches))  # type: ignore[arg-type]
    for side in "xy":
        ends, log = getattr(arguments, f"{side}_range"), getattr(arguments, f"{side}_log")
        if ends or log:
            axis = getattr(chart_named(state, arguments.plot), side).looking(state.view.axes)
            known = looks.with_look(state.view.axes, _look(axis, side, ends, log=log))
            state = replace(state, view=replace(state.view, axes=known))
    return state


def _look(axis: Axis, side: str, ends: str | None, *, log: bool) -> looks.AxisLook:
    if not axis.name or axis.levels or (log and not axis.may_be_log):
        raise InputError(tr("The {side} axis of this plot cannot be set so.", side=side))
    low, high = axis.look.low, axis.look.high
    if ends:
        if len(parts := ends.split("..")) != 2:
            raise InputError(tr("Write --{side}-range as LOW..HIGH.", side=side))
        low, high = map(axis.value_of, parts)
    return axis.checked(replace(axis.look, name=axis.name, log=log or axis.is_log, low=low, high=high))
