"""These are the parts of a formula. Columns are named by id, so renaming one changes nothing."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..formulas.tree import Node, Reference, Type, applied, number

LOG = 0.0
"""The natural logarithm takes the place of power 0 on the ladder of powers."""
LOG10 = math.inf
"""The common logarithm takes a place that no power has."""
DAYS_PER = {
    "year": 365.25, "month": 365.25 / 12, "week": 7.0, "day": 1.0, "hour": 1 / 24, "minute": 1 / 1440,
    "second": 1 / 86_400,
}  # fmt: skip


class Variable(NamedTuple):
    """This is a column raised to a power: 0.5 is its square root, -1 its reciprocal."""

    column: int
    power: float = 1.0
    per: str = "day"
    """A plain date is counted in this unit, so that its slope is per year, say."""
    through: Variable | None = None
    """For the known uncertainties of the response, this is that response. They go through its transform."""

    @property
    def formula(self) -> Node:
        column = Reference(self.column, Type.NUMBER)
        if self.power in (LOG, LOG10):
            return applied("ln" if self.power == LOG else "log10", column)
        if self.power == 1:
            return column if self.per == "day" else applied("/", column, number(DAYS_PER[self.per]))
        return applied("^", column, number(self.power))

    def stretch(self, values: Floats) -> Floats | float:
        """Return how much the transform magnifies a small error at these values."""
        if self.power == 1:
            return 1 / DAYS_PER[self.per]
        with np.errstate(all="ignore"):
            if self.power in (LOG, LOG10):
                return 1 / (values * (1 if self.power == LOG else math.log(10)))
            return np.abs(self.power * values ** (self.power - 1))

    @property
    def plain(self) -> Variable:
        return Variable(self.column)

    def apply(self, values: Floats) -> Floats:
        """The result is not finite where the transform is undefined."""
        if self.power == 1:
            return values if self.per == "day" else values / DAYS_PER[self.per]
        with np.errstate(all="ignore"):
            if self.power in (LOG, LOG10):
                return np.log(values) if self.power == LOG else np.log10(values)
            return values**self.power

    def undo(self, values: Floats) -> Floats:
        """Go back to the column's own units, with NaN where no value of the column gives this one."""
        if self.power == 1:
            return values if self.per == "day" else values * DAYS_PER[self.per]
        with np.errstate(all="ignore"):
            if self.power in (LOG, LOG10):
                result = np.exp(values) if self.power == LOG else 10**values
            elif self.power % 2 == 1:
                result = np.sign(values) * np.abs(values) ** (1 / self.power)
            else:
                result = np.where(values < 0, np.nan, values) ** (1 / self.power)
        return np.where(np.isfinite(result), result, np.nan)


Term = tuple[Variable, ...]
"""This is a product of variables. x² is (x, x)."""


def power_term(column: int, power: float) -> Term:
    """Whole powers are products, so that the solver can centre the column before it multiplies."""
    if 1 < power < LOG10 and power == int(power):
        return (Variable(column),) * int(power)
    return (Variable(column, power),)


@dataclass(frozen=True)
class Category:
    """Treat a column as levels. Text columns are, whether they are listed or not."""

    column: int
    reference: float | None = None
