"""This finds the x at which a fit of one column gives a value, and how many such x there are."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Ints
from ..formulas.program import Program
from ..formulas.tree import Node, Reference, Type

_CELLS = 200
_OUTWARD = np.append(np.geomspace(1e-3, 1e6, 60), np.geomspace(1e7, 1e150, 20))
"""Beyond the data, the fit is looked at so many spans away."""
_TOWARDS_0 = np.append(np.geomspace(0.9, 1e-6, 40), np.geomspace(1e-7, 1e-300, 20))
_MOST_STEPS = 200


class Solutions(NamedTuple):
    counts: Ints
    first: Floats
    last: Floats


class Inverse:
    """Solutions among the data come first. Failing those, the fit is followed outward until it turns."""

    def __init__(self, expression: Node, column: int, low: float, high: float) -> None:
        x = Reference(column, Type.NUMBER)
        self._program, span = Program(expression, [x], [x]), high - low
        with np.errstate(all="ignore"):
            near_0 = high * _TOWARDS_0 if low >= 0 else np.empty(0)
            inner = np.unique([*np.linspace(low, high, _CELLS), *near_0[near_0 > low]])
            below = np.unique([*(low - span * _OUTWARD), *(low * _TOWARDS_0 if low > 0 else ()), min(low, 0)])
            left, right = (
                self._monotonic(below[below < low][::-1], inner[:2]),
                self._monotonic(high + span * _OUTWARD, inner[:-3:-1]),
            )
        self._x = np.concatenate([left[::-1], inner, right])
        self._y = self.values(self._x)
        self._is_inner = (self._x[:-1] >= low) & (self._x[1:] <= high)

    def values(self, x: Floats) -> Floats:
        return np.asarray(self._program.value([x]) + 0 * x)

    def slopes(self, x: Floats) -> Floats:
        return np.asarray(self._program.slopes_and_value([x])[0])

    def _monotonic(self, outward: Floats, end: Floats) -> Floats:
        """`end` is the data's last place on this side, and the one before it."""
        steps = np.diff(self.values(np.append(end[::-1], outward)))
        goes_on = np.isfinite(steps[1:]) & (steps[1:] * np.sign(steps[np.flatnonzero(steps)[:1]].sum()) >= 0)
        return outward[np.logical_and.accumulate(goes_on)]

    def solve(self, y: Floats) -> Solutions:
        starts, ends, wanted = self._y[:-1], self._y[1:], y[:, None]
        crossed = (
            (np.minimum(starts, ends) <= wanted) & (wanted <= np.maximum(starts, ends)) & (starts != ends)
        )
        crossed &= self._is_inner | ~(crossed & self._is_inner).any(axis=1, keepdims=True)
        crossed[:, 1:] &= ~(crossed[:, :-1] & (starts[1:] == wanted))
        readings, cells = np.nonzero(crossed)
        roots = self._roots(y[readings], cells)
        readings, roots = readings[np.isfinite(roots)], roots[np.isfinite(roots)]
        first, last = np.full((2, len(y)), np.nan)
        first[readings[::-1]], last[readings] = roots[::-1], roots
        return Solutions(np.bincount(readings, minlength=len(y)), first, last)

    def _roots(self, y: Floats, cells: Ints) -> Floats:
        """Take Newton's steps, and halve the cell where one would leave it. A pole gives NaN."""
        left, right, start, end = self._x[cells], self._x[cells + 1], self._y[cells], self._y[cells + 1]
        with np.errstate(all="ignore"):
            x = (left + (y - start) / (end - start) * (right - left)).clip(left, right)
            for _ in range(_MOST_STEPS if len(y) else 0):
                slopes, values = self._program.slopes_and_value([x])
                is_past = (values > y) == (end > start)
                left, right = np.where(is_past, left, x), np.where(is_past, x, right)
                stepped = np.where(values == y, x, x - (values - y) / slopes)
                x, earlier = (
                    np.where((stepped >= left) & (stepped <= right), stepped, left / 2 + right / 2),
                    x,
                )
                if (
                    (np.abs(x - earlier) <= 1e-14 * np.abs(x)) | (np.abs(values - y) <= 4e-16 * np.abs(y))
                ).all():
                    break
            return np.where(np.abs(self.values(x) - y) <= np.abs(end - start) / 2, x, np.nan)
