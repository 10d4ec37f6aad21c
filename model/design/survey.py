"""This is the first pass over a block: which rows count, and the range and levels of each variable."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base import limits
from ..base.arrays import LARGEST_EXACT_INTEGER, Floats
from ..base.progress import checkpoint
from .reasons import Reason, Why
from .rows import Rows
from .terms import Variable


class Spread(NamedTuple):
    low: float
    high: float
    total: float
    whole: bool
    """Whole numbers were not rounded on their way in, as 0.1 was."""

    @staticmethod
    def of(values: Floats) -> Spread:
        low, high = float(values.min()), float(values.max())
        whole = (
            low.is_integer()
            and high.is_integer()
            and max(-low, high) < LARGEST_EXACT_INTEGER
            and bool((values == np.rint(values)).all())
        )
        with np.errstate(all="ignore"):
            return Spread(low, high, float(values.sum()), whole)

    def mean(self, n: int) -> float:
        """Keep the mean within the range, so that the mean of a constant is that constant."""
        return max(self.low, min(self.high, self.total / n))

    def merged(self, other: Spread) -> Spread:
        low, high = min(self.low, other.low), max(self.high, other.high)
        return Spread(low, high, self.total + other.total, self.whole and other.whole)


@dataclass(frozen=True)
class Survey:
    n: int
    unused: Counter[Reason]
    spreads: dict[Variable, Spread]
    """These describe the used rows of each variable, and of each column before its transform."""
    levels: dict[int, frozenset[float]]
    log_weight: float = 0.0
    negative_weight: int | None = None
    """This is the slot of the first one."""

    @staticmethod
    def of(block: Rows) -> Survey:
        unused = Counter({reason: int(np.count_nonzero(mask)) for reason, mask in block.reasons})
        rows, formula = block.used(), block.formula
        if not len(rows):
            return Survey(0, unused, {}, {})
        variables = {*formula.variables, *(variable.plain for variable in formula.variables)}
        spreads = {}
        for variable in variables:
            checkpoint()
            spreads[variable] = Spread.of(rows[variable])
        levels = {
            column: frozenset(np.unique(rows.columns[column])[: limits.LEVELS.most + 1].tolist())
            for column in formula.category_columns
        }
        if (weights := formula.weights) is None:
            return Survey(len(rows), unused, spreads, levels)
        if (negative := rows.first_negative_weight()) is not None:
            return Survey(len(rows), unused, spreads, levels, 0, negative)
        return Survey(len(rows), unused, spreads, levels, float(np.log(np.abs(rows[weights])).sum()))

    def __add__(self, other: Survey) -> Survey:
        spreads, levels = self.spreads or other.spreads, self.levels or other.levels
        if self.n and other.n:
            spreads = {v: spread.merged(other.spreads[v]) for v, spread in spreads.items()}
            levels = {
                column: keys if len(keys) > limits.LEVELS.most else keys | other.levels[column]
                for column, keys in levels.items()
            }
        return Survey(
            self.n + other.n,
            self.unused + other.unused if other.unused else self.unused,
            spreads,
            levels,
            self.log_weight + other.log_weight,
            other.negative_weight if self.negative_weight is None else self.negative_weight,
        )

    def count(self, *whys: Why) -> int:
        return sum(count for reason, count in self.unused.items() if reason.why in whys)

    @property
    def left_out(self) -> int:
        """This counts the rows that could not be used, and not those that the user set aside."""
        return self.count(Why.MISSING, Why.UNDEFINED, Why.ZERO_WEIGHT, Why.UNFITTED)

    def mean(self, variable: Variable) -> float:
        return self.spreads[variable].mean(self.n)


NO_ROWS = Survey(0, Counter(), {}, {})
