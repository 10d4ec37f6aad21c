"""These are drawn over the data of the fit chart: lines, bands and other fits."""

from __future__ import annotations

import math

import numpy as np

from ..analyses.held_rows import followers
from ..analyses.prediction import Prediction
from ..base.arrays import Floats
from ..base.formatting import date_text, listed, percent, short
from ..base.messages import tr
from ..data.column import Kind
from ..design.terms import Variable
from ..methods.errors_in_x.deming import DemingFit
from ..methods.groups.fit import GroupedFit
from ..methods.model import HasInfluence, Model
from ..methods.residuals import Fitted
from ..uncertainty.bootstrap import Bootstrap
from ..uncertainty.inference import Inference
from ..workspace.state import State
from .geometry import Viewport
from .linearising import linearised_axes
from .shapes import SERIES, Area, Colour, Ink, Key, Label, Line, Shape
from .styling import Styling
from .sweep import sweep, unbroken

_FEW_LINES = 12
_FAN_LINES, _FAN_SAMPLES = 60, 40
_MOST_NAMED_LINES = 20


def held_columns(state: State) -> list[int]:
    columns = state.formula.predictor_columns if state.formula else ()
    shown = (state.axis, state.group, *state.followers)
    return [column for column in columns if column not in shown]


def curves(state: State, viewport: Viewport, styling: Styling) -> list[Shape]:
    fit, inference, axis, view = state.fit, state.inference, state.axis, state.view
    assert fit and inference and axis is not None
    x, frame, levels = sweep(
        fit, axis, state.group, viewport, bent=view.confidence_band or view.prediction_band
    )
    at = Prediction(inference, frame)
    colours: list[Colour] = [Ink.LINE] if state.group is None else [*map(styling.series_of, levels)]
    shapes: list[Shape] = []
    own = _within_groups(state, x, levels) if view.confidence_band or view.prediction_band else 1
    if view.confidence_band:
        low, high = (end.reshape(len(levels), -1) * own for end in at.confidence())
        shapes += [area for parts in zip(low, high, colours, strict=True) for area in band(x, *parts)]
    if view.prediction_band:
        for end in at.prediction():
            shapes += _lines(x, end.reshape(len(levels), -1) * own, colours, 1, dashed=True)
    if view.fan:
        shapes += fan(inference, axis, state.group, viewport, styling, _FAN_LINES)
    if axis in fit.basis.levels:
        return shapes + _means(x, at, with_intervals=not view.confidence_band)
    width = 2.2 if len(levels) <= _FEW_LINES else 1
    dashed, lines = bool(held_columns(state)), unbroken(fit, axis, x, at, len(levels), viewport)
    if state.group is not None and SERIES < len(levels) <= _MOST_NAMED_LINES:  # The colours have run out.
        for level, line in zip(levels, lines, strict=True):
            shapes += _name_on_line(state.table[state.group].name_of(level), 0, x, line, viewport)
    return shapes + _lines(x, lines, colours, width, dashed=dashed)


def _within_groups(state: State, x: Floats, levels: list[float]) -> Floats | float:
    """Return NaN beyond each group's own rows, where its bands would flare over the others, and else 1."""
    fit, axis = state.fit, state.axis
    if (
        not isinstance(fit, GroupedFit)
        or state.group != fit.formula.by
        or axis is None
        or axis in fit.basis.levels
    ):
        return 1
    whole = fit.survey.spreads[Variable(axis)]
    low, high = np.transpose(
        [fit.fits.get(level, fit).survey.spreads[Variable(axis)][:2] for level in levels]
    )[..., None]
    near = 0.05 * (whole.high - whole.low)
    beyond = ((x < low - near) & (low > whole.low + near)) | ((x > high + near) & (high < whole.high - near))
    return np.where(beyond, np.nan, 1)


def lanes(count: int) -> Floats:
    """Along a category, a few groups stand side by side. These are their middles, from -1 to 1."""
    return (2 * np.arange(count) + 1) / count - 1 if count <= SERIES else np.zeros(count)


def _means(x: Floats, at: Prediction, *, with_intervals: bool) -> list[Shape]:
    """They are in the text's colour, to stand out from their points."""
    left, right, _ = x.reshape(-1, 3).T
    values, low, high = (part.reshape(-1, len(left), 3)[..., 0] for part in (at.values, *at.confidence()))
    reach, gaps = (right - left) / 2, np.full(values.shape, np.nan)
    middles = left + reach * (1 + lanes(len(values))[:, None])
    reach = 0.8 * reach / (len(values) if len(values) <= SERIES else 1)

    def lines(x0: Floats, y0: Floats, x1: Floats, y1: Floats, width: float) -> Line:
        return Line(np.dstack([x0, x1, gaps]).ravel(), np.dstack([y0, y1, gaps]).ravel(), Ink.TEXT, width)

    intervals = [lines(middles, low, middles, high, 1.6)] if with_intervals else []
    return [*intervals, lines(middles - reach, values, middles + reach, values, 2.2)]


def fan(
    inference: Inference, axis: int, group: int | None, viewport: Viewport, styling: Styling, most: int
) -> list[Shape]:
    """Return the lines of the first resamples, of which there are fewer if they bend or have levels."""
    fit = inference.fit
    x, frame, levels = sweep(fit, axis, group, viewport, bent=False, most_samples=_FAN_SAMPLES)
    count = max(most // len(levels) // (1 if len(x) == 2 else 2), 1)
    if (scaled := inference.resampled_at(frame, count)) is None:
        return []
    heights = fit.formula.response.undo(fit.basis.response_scale.undo(scaled)).reshape(
        len(scaled), len(levels), -1
    )
    colours: list[Colour] = [Ink.LINE] if group is None else [*map(styling.series_of, levels)]
    opacity = min(0.6, 1.6 / math.sqrt(len(scaled)))
    return [Line(x, heights[:, i], colour, 1, opacity=opacity) for i, colour in enumerate(colours)]


def _lines(x: Floats, heights: Floats, colours: list[Colour], width: float, *, dashed: bool) -> list[Line]:
    """Lines of one colour make one shape."""
    return [
        Line(x, heights[[own == colour for own in colours]], colour, width, dashed)
        for colour in dict.fromkeys(colours)
    ]


def band(x: Floats, low: Floats, high: Floats, colour: Colour) -> list[Area]:
    defined = np.isfinite(x) & np.isfinite(low) & np.isfinite(high)
    edges = np.flatnonzero(np.diff(defined, prepend=False, append=False)).reshape(-1, 2)
    return [
        Area(np.append(x[a:b], x[a:b][::-1]), np.append(low[a:b], high[a:b][::-1]), colour) for a, b in edges
    ]


def _other_fits(state: State) -> list[tuple[Model, Key]]:
    """Return the fits that are drawn faintly beside the live one, each with its look and its name."""
    pinned, fit = state.pinned_fit, state.shown_fit
    others = []
    if fit and (baseline := fit.baseline):
        others.append((baseline, Key(baseline.method.title, line=Ink.GUIDE, dashed=True)))
    if pinned and _shares_axes(pinned, state):
        others.append((pinned, Key(tr("pinned"), line=Ink.FAINT)))
    return others


def _shares_axes(fit: Model, state: State) -> bool:
    if state.formula is None or state.view.hide_fit or state.axis not in fit.formula.predictor_columns:
        return False
    is_level = (state.axis in fit.basis.levels) == (state.axis in state.formula.category_columns)
    return is_level and fit.formula.response.column == state.formula.response.column


def _kept_fits(state: State) -> dict[str, Model]:
    names = {kept.name for kept in state.document.kept} - {state.document.live_name}
    fits = ((name, outcome.fit) for name, outcome in state.side_by_side.outcomes.items())
    return {name: fit for name, fit in fits if name and name in names and fit and _shares_axes(fit, state)}


def _lines_of(fit: Model, state: State, viewport: Viewport) -> tuple[Floats, Floats]:
    axis = state.axis
    assert axis is not None
    along = (axis, *followers(fit.table, fit.formula, axis))
    categories = [column for column in fit.basis.levels if column not in along]
    group = next((i for i in (state.group, fit.formula.by, *categories) if i in categories), None)
    x, frame, levels = sweep(fit, axis, group, viewport, bent=False)
    return x, unbroken(fit, axis, x, Fitted(fit, frame), len(levels), viewport)


def _name_on_line(name: str, place: int, x: Floats, y: Floats, viewport: Viewport) -> list[Label]:
    """Each name takes another part of the way along its line, as the lines often run close together."""
    with np.errstate(all="ignore"):
        known = np.isfinite(x)
        columns = np.linspace(0.05, 0.95, 50) * viewport.width
        rows = np.interp(columns, viewport.column(x[known]), viewport.row(y[known]))
    if not len(seen := np.flatnonzero((rows > 0.05 * viewport.height) & (rows < 0.95 * viewport.height))):
        return []
    at = seen[round((len(seen) - 1) * ((0.97 - 0.19 * place) % 1))]
    return [Label(viewport.x(columns[at]), viewport.y(rows[at]), name, room=140, plated=True, moves=True)]


def _compares_methods(state: State) -> bool:
    return isinstance(fit := state.shown_fit, DemingFit) and fit.formula.is_straight_line


def ghosts(state: State, viewport: Viewport) -> list[Shape]:
    shapes = list[Shape]()
    for fit, key in _other_fits(state):
        x, lines = _lines_of(fit, state, viewport)
        width = 1 if len(lines) > _FEW_LINES or key.dashed else 3
        shapes.append(Line(x, lines, key.line or Ink.FAINT, width, key.dashed))
    for place, (name, fit) in enumerate(_kept_fits(state).items()):
        x, lines = _lines_of(fit, state, viewport)
        shapes += [Line(x, lines, Ink.FAINT, 1), *_name_on_line(name, place, x, lines[0], viewport)]
    if _compares_methods(state):
        shapes.append(Line(viewport.across(), viewport.across(), Ink.GUIDE, 1, dashed=True))
    return shapes


def legend(state: State) -> list[Key]:
    fit, keys = state.shown_fit, []
    if fit is None:
        return []
    colour = Ink.LINE if state.group is None else Ink.GUIDE
    is_level = state.axis in fit.basis.levels
    if fit.baseline:
        keys.append(Key(fit.method.label, line=colour, dashed=bool(held_columns(state))))
    if held := held_columns(state):
        values = fit.design.usual_values
        places = listed(held, 3, lambda column: _held(state, column, values[column]))
        keys.append(Key(tr("at {values}", values=places), line=None if is_level else colour, dashed=True))
    if fit.formula.response.power != 1 and not (state.view.linearised and linearised_axes(state)):
        keys.append(Key(tr("typical value: half lie above"), line=colour))
    level, weights = percent(state.document.spec.level), fit.formula.weights
    if is_level and not state.view.confidence_band:
        is_mean = isinstance(fit, HasInfluence) and fit.formula.response.power == 1 and not held
        text = tr("mean, with its {level} interval") if is_mean else tr("fit, with its {level} interval")
        keys += [Key(text.format(level=level), line=Ink.TEXT)] if fit.has_errors else []
    if state.view.fan and isinstance(state.document.spec.errors, Bootstrap):
        keys.append(Key(tr("faint: resampled fits")))
    if state.view.confidence_band and fit.has_errors:
        keys.append(Key(tr("{level} confidence", level=level), shaded=colour))
    if state.view.prediction_band and math.isnan(fit.example.reading_noise) and fit.df_residual:
        keys.append(Key(tr("no prediction band by this method")))
    elif state.view.prediction_band and (weights is None or weights.column in fit.formula.predictor_columns):
        keys.append(Key(tr("{level} prediction", level=level), line=colour, dashed=True))
    elif state.view.prediction_band:
        keys.append(Key(tr("no prediction band without a weight")))
    if _compares_methods(state):
        keys.append(Key("y = x", line=Ink.GUIDE, dashed=True))
    return keys + [key for _, key in _other_fits(state)]


def _held(state: State, column_id: int, value: float) -> str:
    column = state.table[column_id]
    if state.fit and column_id in state.fit.basis.levels:
        return f"{column.name} = {column.name_of(value)}"
    return f"{column.name} = {date_text(value)[:16] if column.kind is Kind.DATE else short(value)}"
