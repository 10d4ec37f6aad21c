"""These are drawn over the data of the fit chart: lines, bands and other fits."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from ..analyses.periods import Schedule
from ..analyses.prediction import Prediction, followers, held_frame
from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.formatting import date_text, listed, percent, short
from ..base.messages import tr
from ..data.column import Kind
from ..data.table import Table
from ..design.rows import Frame
from ..design.terms import Variable
from ..methods.errors_in_x.deming import DemingFit
from ..methods.model import HasInfluence, Model
from ..methods.residuals import Fitted
from ..uncertainty.bootstrap import Bootstrap
from ..uncertainty.inference import Inference
from ..workspace.state import State
from .geometry import Viewport
from .shapes import Area, Colour, Ink, Key, Label, Line, Shape
from .styling import Styling

_SAMPLES, _FEWEST_SAMPLES = 160, 16
_MOST_VALUES = 200_000
"""Lines get fewer samples where there are so many lines and coefficients that they would pass this."""
_FEW_LINES = 12
_FAN_LINES, _FAN_SAMPLES = 60, 40
_MOST_PERIODS = 4000


def held_columns(state: State) -> list[int]:
    columns = state.formula.predictor_columns if state.formula else ()
    shown = (state.axis, state.group, *state.followers)
    return [column for column in columns if column not in shown]


def level_gap(levels: ArrayLike) -> float:
    gaps = np.diff(np.sort(levels))
    return float(gaps.min()) if len(gaps) else 1.0


def _sweep(
    fit: Model, axis: int, group: int | None, viewport: Viewport, *, bent: bool, most_samples: int = _SAMPLES
) -> tuple[Floats, Frame, list[float]]:
    """Return the x of one line, a frame with a copy of it for each level of `group`, and those levels."""
    if axis in fit.basis.levels:
        keys = np.sort(fit.basis.levels[axis])
        reach = 0.3 * level_gap(keys)
        x, values = (keys[:, None] + [-reach, reach, np.nan]).ravel(), keys.repeat(3)
    else:
        lines = len(fit.basis.levels.get(group, [0])) if group is not None else 1
        samples = min(most_samples, max(_FEWEST_SAMPLES, _MOST_VALUES // (lines * fit.example.rank)))
        following = followers(fit.table, fit.formula, axis)
        is_bent = bent or following or axis in fit.formula.bent_columns
        x = values = np.linspace(*viewport.extent[:2], samples if is_bent else 2)
        if axis in fit.formula.bent_columns and fit.survey.spreads[Variable(axis)].low >= 0:
            x = values = _with_small_doses(x)
        if following and fit.table[axis].kind is Kind.DATE:
            x = values = _through_time(fit.table, axis, viewport, min(_MOST_PERIODS, 25 * samples))
    if group not in fit.basis.levels or group is None:
        return x, held_frame(fit, {axis: values}), [0.0]
    levels = [*fit.basis.levels[group]]
    return (
        x,
        held_frame(fit, {axis: np.tile(values, len(levels)), group: np.repeat(levels, len(values))}),
        levels,
    )


def _with_small_doses(x: Floats) -> Floats:
    """A curve of doses may begin at 0 and do most of its bending within the first step."""
    step = x[1] - x[0]
    return np.union1d(x, np.append(0, step * np.geomspace(1e-6, 4, 24))) if x[0] <= 0 < x[-1] else x


def _through_time(table: Table, axis: int, viewport: Viewport, most: int) -> Floats:
    """A season jumps from each period to the next, so its line joins the periods that the data has."""
    left, right = viewport.extent[:2]
    with suppress(InputError):
        schedule = Schedule.of(table[axis], table[axis].values.read(0, min(table.block_length(0), 1000)))
        if right - left < most * schedule.step:
            return schedule.between(left, right)
    return np.linspace(left, right, min(most, 2 * int(viewport.width)))


def _unbroken(fit: Model, axis: int, x: Floats, at: Fitted[Model], count: int) -> Floats:
    """Return a row of values for each line, with a gap where a reciprocal passes through its pole."""
    y = at.values.reshape(count, -1).copy()
    if fit.formula.response.power < 0:
        y[:, 1:][np.diff(np.sign(at.on_model_scale.reshape(count, -1))) != 0] = np.nan
    if any(variable.column == axis and variable.power < 0 for variable in fit.formula.predictors):
        y[:, 1:][:, np.diff(np.sign(x)) != 0] = np.nan
    if fit.formula.curve and len(x) > 3:  # At a pole, one long step goes against those on both sides.
        steps = np.diff(y)
        before, own, after = np.sign(steps[:, :-2]), steps[:, 1:-1], np.sign(steps[:, 2:])
        span = fit.survey.spreads[fit.formula.response.plain]
        y[:, 2:-1][(before == after) & (own * before < span.low - span.high)] = np.nan
    return y


def curves(state: State, viewport: Viewport, styling: Styling) -> list[Shape]:
    fit, inference, axis, view = state.fit, state.inference, state.axis, state.view
    assert fit and inference and axis is not None
    x, frame, levels = _sweep(
        fit, axis, state.group, viewport, bent=view.confidence_band or view.prediction_band
    )
    at = Prediction(inference, frame)
    colours: list[Colour] = [Ink.LINE] if state.group is None else [*map(styling.series_of, levels)]
    shapes: list[Shape] = []
    if view.confidence_band:
        low, high = (end.reshape(len(levels), -1) for end in at.confidence())
        shapes += [area for parts in zip(low, high, colours, strict=True) for area in band(x, *parts)]
    if view.prediction_band:
        for end in at.prediction():
            shapes += _lines(x, end.reshape(len(levels), -1), colours, 1, dashed=True)
    if view.fan:
        shapes += fan(inference, axis, state.group, viewport, styling, _FAN_LINES)
    if axis in fit.basis.levels and not view.confidence_band:
        low, high = (end.reshape(len(levels), -1, 3)[..., 0] for end in at.confidence())
        middles = x.reshape(-1, 3)[:, :2].mean(axis=1)
        shapes += [
            Line(middles.repeat(3), np.transpose([a, b, np.full(len(a), np.nan)]).ravel(), colour, 2.2)
            for a, b, colour in zip(low, high, colours, strict=True)
        ]
    width = 2.2 if len(levels) <= _FEW_LINES else 1
    dashed, lines = bool(held_columns(state)), _unbroken(fit, axis, x, at, len(levels))
    return shapes + _lines(x, lines, colours, width, dashed=dashed)


def fan(
    inference: Inference, axis: int, group: int | None, viewport: Viewport, styling: Styling, most: int
) -> list[Shape]:
    """Return the lines of the first resamples, of which there are fewer if they bend or have levels."""
    fit = inference.fit
    x, frame, levels = _sweep(fit, axis, group, viewport, bent=False, most_samples=_FAN_SAMPLES)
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
    x, frame, levels = _sweep(fit, axis, group, viewport, bent=False)
    return x, _unbroken(fit, axis, x, Fitted(fit, frame), len(levels))


def _name_on_line(name: str, place: int, x: Floats, y: Floats, viewport: Viewport) -> list[Label]:
    """Each name takes another part of the way along its line, as the lines often run close together."""
    left, right, bottom, top = viewport.extent
    left, right, bottom, top = viewport.extent.zoomed((left + right) / 2, (bottom + top) / 2, 0.9, 0.85)
    across = np.linspace(left, right, 50)
    heights = np.interp(across, x[np.isfinite(x)], y[np.isfinite(x)])
    if not len(seen := np.flatnonzero((heights > bottom) & (heights < top))):
        return []
    at = seen[round((len(seen) - 1) * (0.97 - 0.19 * place) % len(seen)) % len(seen)]
    rises = heights[seen[-1]] > heights[seen[0]]
    return [Label(across[at], heights[at], name, anchor=(1, 1 if rises else 0), room=140, plated=True)]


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
        shapes.append(Line(viewport.extent[:2], viewport.extent[:2], Ink.GUIDE, 1, dashed=True))
    return shapes


def legend(state: State) -> list[Key]:
    fit, keys = state.shown_fit, []
    if fit is None:
        return []
    colour = Ink.LINE if state.group is None else Ink.GUIDE
    if fit.baseline:
        keys.append(Key(fit.method.label, line=colour, dashed=bool(held_columns(state))))
    if held := held_columns(state):
        values = fit.design.usual_values
        places = listed(held, 3, lambda column: _held(state, column, values[column]))
        keys.append(Key(tr("at {values}", values=places), line=colour, dashed=True))
    if fit.formula.response.power != 1:
        keys.append(Key(tr("fit (median)"), line=colour))
    level, weights = percent(state.document.spec.level), fit.formula.weights
    if state.axis in fit.basis.levels and not state.view.confidence_band:
        is_mean = isinstance(fit, HasInfluence) and fit.formula.response.power == 1 and not held
        text = tr("mean, with its {level} interval") if is_mean else tr("fit, with its {level} interval")
        keys += [Key(text.format(level=level), line=colour)] if fit.has_errors else []
    if state.view.fan and isinstance(state.document.spec.errors, Bootstrap):
        keys.append(Key(tr("faint: resampled fits")))
    if state.view.confidence_band and fit.has_errors:
        keys.append(Key(tr("shaded: {level} confidence", level=level)))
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
