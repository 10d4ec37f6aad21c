"""Fits are made in centred columns, where few digits cancel. This maps them back to the user's own."""

from dataclasses import dataclass
from decimal import Context, Decimal, localcontext

import numpy as np

from ..base.arrays import Array, Floats
from ..base.pairs import Pair

ARITHMETIC = Context(prec=60)


@dataclass(frozen=True)
class Centring:
    """The columns are numbered as in [X y]."""

    shifts: tuple[tuple[int, int, Decimal], ...]
    """Each (i, j, m) says that centred column j holds m times the user's column i, besides the user's j."""
    roundings: tuple[tuple[int, int, float], ...]
    """Each (j, i, m) says that rounding the inputs moves column j by m times column i, times their error."""

    def rounding(self, sizes: Array) -> Array:
        """Return how far the rounding of the inputs moves columns of these sizes, in units of its error."""
        number = Decimal if sizes.dtype == object else float
        rounding = 0 * sizes
        for j, i, multiple in self.roundings:
            rounding[j] += number(multiple) * sizes[i]
        return rounding

    def undo(self, mixes: Array) -> Array:
        """Turn mixes of the centred columns, shape (p + 1, ...), into mixes of the user's columns."""
        raw = mixes.copy()
        for i, j, shift in self.shifts:
            raw[i] += mixes[j] * (shift if mixes.dtype == object else float(shift))
        return raw

    def estimates(self, coefficients: Pair) -> Floats:
        """Turn the p coefficients of the centred columns into those of the user's columns."""
        with localcontext(ARITHMETIC):
            mix = np.array([*coefficients.as_decimals(), Decimal(-1)])
            estimates: Floats = self.undo(mix)[:-1].astype(float)
        return estimates
