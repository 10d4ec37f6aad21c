"""A fit is drawn by sweeping x across the plot, in finer steps wherever it bends."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from ..analyses.held_rows import followers, held_frame
from ..analyses.periods import Schedule
from ..base.arrays import Floats
from ..base.errors import InputError
from ..data.column import Kind
from ..data.table import Table
from ..design.rows import Frame
from ..design.terms import Variable
from ..methods.model import Model
from ..methods.residuals import Fitted
from .geometry import Viewport

_SAMPLES, _FEWEST_SAMPLES = 160, 16
_MOST_VALUES = 200_000
"""Lines get fewer samples where there are so many lines and coefficients that they would pass this."""
_MOST_PERIODS = 4000
_MOST_REFINED, _REFINEMENTS = 3000, 5
_BETWEEN = np.arange(1, 8) / 8
_KINK = 0.3
"""A sample that lies so many pixels off the chord of its neighbours would show as a corner."""


def level_gap(levels: ArrayLike) -> float:
    gaps = np.diff(np.sort(levels))
    return float(gaps.min()) if len(gaps) else 1.0


def sweep(
    fit: Model, axis: int, group: int | None, viewport: Viewport, *, bent: bool, most_samples: int = _SAMPLES
) -> tuple[Floats, Frame, list[float]]:
    """Return the x of one line, a frame with a copy of it for each level of `group`, and those levels."""
    levels = sorted(fit.basis.levels[group]) if group in fit.basis.levels else []

    def frame_at(values: Floats) -> Frame:
        if group is None or not levels:
            return held_frame(fit, {axis: values})
        return held_frame(fit, {axis: np.tile(values, len(levels)), group: np.repeat(levels, len(values))})

    if axis in fit.basis.levels:
        keys = np.sort(fit.basis.levels[axis])
        reach = 0.3 * level_gap(keys)
        return (keys[:, None] + [-reach, reach, np.nan]).ravel(), frame_at(keys.repeat(3)), levels or [0.0]
    affordable = _MOST_VALUES // (max(len(levels), 1) * fit.example.rank)
    samples, following = (
        min(most_samples, max(_FEWEST_SAMPLES, affordable)),
        followers(fit.table, fit.formula, axis),
    )
    curves = following or axis in fit.formula.bent_columns or not viewport.is_flat
    x = viewport.across(samples if bent or curves else 2)
    if viewport.scales[0].power % 2 == 0:  # No value has a negative square.
        x = x.clip(0)
    if following and fit.table[axis].kind is Kind.DATE:
        x = _through_time(fit.table, axis, viewport, min(_MOST_PERIODS, 25 * samples))
    elif curves:
        # A curve of doses may begin at 0, and do most of its bending within the first step.
        x = _merged(x, np.array([0, *fit.survey.spreads[Variable(axis)][:2]]), viewport)
        if fit.formula.curve and fit.formula.curve.key == "michaelis-menten" and x[0] < 0 < x[-1]:
            x = x[x >= min(fit.survey.spreads[Variable(axis)].low, 0)]  # Its pole means nothing.
        for _ in range(_REFINEMENTS if samples == _SAMPLES else 0):
            more = _at_kinks(x, Fitted(fit, frame_at(x)).values.reshape(-1, len(x)), viewport)
            if not 0 < len(more) <= min(affordable, _MOST_REFINED) - len(x):
                break
            x = _merged(x, more, viewport)
    return x, frame_at(x), levels or [0.0]


@np.errstate(all="ignore")
def _merged(x: Floats, more: Floats, viewport: Viewport) -> Floats:
    """Keep them in their order on screen, and in view."""
    columns = viewport.column(more)
    x = np.union1d(x, more[(columns > 0) & (columns < viewport.width)])
    return x[viewport.column(x).argsort(kind="stable")]


@np.errstate(all="ignore")
def _at_kinks(x: Floats, lines: Floats, viewport: Viewport) -> Floats:
    """Return more samples for the steps in which some line turns sharply, or comes to its end."""
    columns, rows = viewport.column(x), viewport.row(lines).clip(-viewport.height, 2 * viewport.height)
    across, down = np.diff(columns), np.diff(rows)
    bulges = np.abs(across[:-1] * down[:, 1:] - across[1:] * down[:, :-1])
    kinks = bulges > _KINK * np.hypot(across[:-1] + across[1:], down[:, :-1] + down[:, 1:])
    rough = (np.pad(kinks, ((0, 0), (1, 0))) | np.pad(kinks, ((0, 0), (0, 1)))) & (
        np.hypot(across, down) > 1.5
    )
    ends = np.diff(np.isnan(rows)) & (across > 0.5)
    steps = np.flatnonzero((rough | ends).any(axis=0))
    return viewport.x((columns[steps, None] + across[steps, None] * _BETWEEN).ravel())


def _through_time(table: Table, axis: int, viewport: Viewport, most: int) -> Floats:
    """A season jumps from each period to the next, so its line joins the periods that the data has."""
    left, right = viewport.extent[:2]
    with suppress(InputError):
        schedule = Schedule.of(table[axis], table[axis].values.read(0, min(table.block_length(0), 1000)))
        if right - left < most * schedule.step:
            return schedule.between(left, right)
    return np.linspace(left, right, min(most, 2 * int(viewport.width)))


def unbroken(fit: Model, axis: int, x: Floats, at: Fitted[Model], count: int, viewport: Viewport) -> Floats:
    """Return a row of values for each line, with a gap where a reciprocal passes through its pole."""
    y = at.values.reshape(count, -1).copy()
    if fit.formula.response.power < 0 <= viewport.scales[1].power:
        y[:, 1:][np.diff(np.sign(at.on_model_scale.reshape(count, -1))) != 0] = np.nan
    if any(
        variable.column == axis and variable.power < 0 <= viewport.scales[0].power
        for variable in fit.formula.predictors
    ):
        y[:, 1:][:, np.diff(np.sign(x)) != 0] = np.nan
    if fit.formula.curve and len(x) > 3:  # At a pole, one long step goes against those on both sides.
        steps = np.diff(y)
        before, own, after = np.sign(steps[:, :-2]), steps[:, 1:-1], np.sign(steps[:, 2:])
        span = fit.survey.spreads[fit.formula.response.plain]
        y[:, 2:-1][(before == after) & (own * before < span.low - span.high)] = np.nan
    return y
