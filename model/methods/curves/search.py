"""The search tries many starts at once on a few rows, and follows the most promising ones downhill."""

from collections.abc import Iterator

import numpy as np

from ...base.arrays import Floats
from ...base.progress import checkpoint
from .descent import descended, with_linear_fitted
from .guesses import guesses
from .problem import Block, Place, Problem

_TRIAL_ROWS, _EXTREME_ROWS = 200, 10
_VALUES_AT_ONCE = 20_000
_FOLLOWED_IF_NAMED, _FOLLOWED_IF_TYPED = 3, 12
_STEPS = 60
_ALIKE = 0.1
"""Starts whose residuals differ by less than this share of their sum of squares lie in one valley."""


def searched(sample: Problem, n: int) -> Place | None:
    """Return the lowest place that was found, or None if the curve has a value for no start."""
    ends = []
    for values in _promising(sample, n):
        if start := with_linear_fitted(sample, values):
            ends.append(descended(sample, start, _STEPS, projected=True))
        if len(ends) == (_FOLLOWED_IF_NAMED if sample.curve.key else _FOLLOWED_IF_TYPED):
            break
    # A later end must be clearly lower, so that rounding does not choose between equal fits.
    least = min((end.miss for end in ends), default=0)
    return next((end for end in ends if end.miss <= least * (1 + 1e-9) + sample.rounding_at(end)), None)


def _promising(sample: Problem, n: int) -> Iterator[Floats]:
    curve, (block,) = sample.curve, sample.blocks
    with np.errstate(all="ignore"):
        proposed = guesses(curve, block, n) | dict(curve.starts)
    columns = [0.0 if name in curve.linear else proposed[name] for name in curve.free]
    starts = np.unique(np.column_stack(np.broadcast_arrays(*columns, np.zeros(1))[:-1]), axis=0)
    rows = _trial_rows(block)
    parts = np.array_split(starts, min(len(starts) * len(rows.y) // _VALUES_AT_ONCE + 1, len(starts)))
    residuals = np.concatenate([_residuals(sample, rows, part) for part in parts])
    with np.errstate(all="ignore"):
        sums = np.square(residuals).sum(axis=1)
    waiting = np.argsort(sums, kind="stable")[: np.count_nonzero(np.isfinite(sums))]
    while len(waiting):
        yield starts[best := waiting[0]]
        distances = np.square(residuals[waiting] - residuals[best]).sum(axis=1)
        waiting = waiting[distances > _ALIKE * sums[waiting]]


def _trial_rows(block: Block) -> Block:
    """The extremes are always among them, or a narrow peak would be missed."""
    if len(block.y) <= _TRIAL_ROWS:
        return block
    by_x, by_y = np.argsort(block.inputs[0]), np.argsort(block.y)
    spread = by_x[np.random.default_rng(0).choice(len(by_x), _TRIAL_ROWS, replace=False)]
    return block.only(np.unique([*spread, *by_x[[0, -1]], *by_y[:_EXTREME_ROWS], *by_y[-_EXTREME_ROWS:]]))


def _residuals(sample: Problem, rows: Block, starts: Floats) -> Floats:
    """Return what each start leaves when its linear parameters are fitted, of shape (starts, rows)."""
    checkpoint()
    arguments = sample.arguments(rows, [*starts.T[..., None]])
    *columns, values = sample.curve.linear_program.slopes_and_value(arguments)
    with np.errstate(all="ignore"):
        residuals, units = (rows.y - values) * rows.scale, list[Floats]()
        for column in (column * rows.scale for column in columns):
            column /= np.abs(column).max(axis=1, keepdims=True)
            for unit in units:
                column -= unit * np.vecdot(unit, column)[:, None]
            length = np.sqrt(np.vecdot(column, column))[:, None]
            units.append(column / np.where(length < 1e-9, np.inf, length))
            residuals -= units[-1] * np.vecdot(units[-1], residuals)[:, None]
    return np.asarray(residuals)
