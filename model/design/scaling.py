"""A scale is the shift and the power of two that bring a variable to where the solver is safe."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from .survey import Spread

_HARMLESS_EXPONENT = 16
"""The twelfth power of such a number can still be squared, so it is spared the multiplication."""


@dataclass(frozen=True)
class Scale:
    centre: float = 0.0
    exponent: int = 0

    @staticmethod
    def of(spread: Spread, n: int, *, centred: bool) -> Scale:
        centre = spread.mean(n) if centred else 0.0
        if spread.whole:
            centre = float(round(centre))
        exponent = _reach(centre, spread.low, spread.high)
        return Scale(centre, 0 if abs(exponent) <= _HARMLESS_EXPONENT else exponent // 2 * 2)

    def suits(self, low: float, high: float) -> bool:
        """Tell whether it can be kept now that the data lies between these values."""
        slack = high / 2 - low / 2
        near = self.centre == 0 or low - 8 * slack <= self.centre <= high + 8 * slack
        return near and abs(_reach(self.centre, low, high) - self.exponent) <= _HARMLESS_EXPONENT + 8

    @property
    def unit(self) -> float:
        return math.ldexp(1.0, self.exponent)

    @property
    def scaled_centre(self) -> float:
        return self.centre / self.unit

    def plain(self, values: Floats) -> Floats:
        scaled = values * (1 / self.unit) if self.exponent else values
        return scaled - self.scaled_centre if self.centre else scaled

    def undo(self, scaled: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return (scaled + self.scaled_centre) * self.unit


def _reach(centre: float, low: float, high: float) -> int:
    """Return the binary exponent of the largest distance from the centre, or of the centre if none."""
    distance = max(high / 2 - centre / 2, centre / 2 - low / 2) or abs(centre)
    return max(-1000, min(1000, math.frexp(distance)[1]))
