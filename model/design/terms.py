"""These are the parts of a formula. Columns are named by id, so renaming one changes nothing."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Mask
from ..data.column import Column
from ..data.entry import is_whole_day, typed_value

LOG = 0.0
"""The logarithm takes the place of power 0 on the ladder of powers."""


class Variable(NamedTuple):
    """This is a column raised to a power: 0.5 is its square root, -1 its reciprocal."""

    column: int
    power: float = 1.0

    @property
    def plain(self) -> Variable:
        return Variable(self.column)

    def apply(self, values: Floats) -> Floats:
        """The result is not finite where the transform is undefined."""
        if self.power == 1:
            return values
        with np.errstate(all="ignore"):
            return np.log(values) if self.power == LOG else values**self.power

    def undo(self, values: Floats) -> Floats:
        """Go back to the column's own units, with NaN where no value of the column gives this one."""
        if self.power == 1:
            return values
        with np.errstate(all="ignore"):
            if self.power == LOG:
                result = np.exp(values)
            elif self.power % 2 == 1:
                result = np.sign(values) * np.abs(values) ** (1 / self.power)
            else:
                result = np.where(values < 0, np.nan, values) ** (1 / self.power)
        return np.where(np.isfinite(result), result, np.nan)


Term = tuple[Variable, ...]
"""This is a product of variables. x² is (x, x)."""


def power_term(column: int, power: float) -> Term:
    """Whole powers are products, so that the solver can centre the column before it multiplies."""
    if power > 1 and power == int(power):
        return (Variable(column),) * int(power)
    return (Variable(column, power),)


@dataclass(frozen=True)
class Category:
    """Treat a column as levels. Text columns are, whether they are listed or not."""

    column: int
    reference: float | None = None


@dataclass(frozen=True)
class Filter:
    """Keep the rows that have one of `levels`, or else those in a range."""

    column: int
    levels: tuple[float, ...] | None = None
    low: float | None = None
    high: float | None = None
    whole_days: bool = False
    """This says whether the levels, or the high end, are dates that stand for every moment of their day."""

    @staticmethod
    def between(column: Column, low: str, high: str) -> Filter:
        """Make a range from its ends as they were typed. A blank end is open."""
        first, last = (typed_value(column, end) if end.strip() else None for end in (low, high))
        return Filter(column.id, None, first, last, is_whole_day(column, high))

    def ends_as_text(self, column: Column) -> tuple[str, str]:
        low, high = ("" if end is None else column.name_of(end) for end in (self.low, self.high))
        at_midnight = is_whole_day(column, high) and not self.whole_days
        return low, f"{high} 00:00:00" if at_midnight else high

    def keeps(self, values: Floats) -> Mask:
        compared = np.floor(values) if self.whole_days else values
        if self.levels is not None:
            return np.isin(compared, self.levels)
        low = -math.inf if self.low is None else self.low
        return (values >= low) & (compared <= (math.inf if self.high is None else self.high))
