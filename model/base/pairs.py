"""Double-double arithmetic on arrays: about 32 digits, the same on every platform.

The sum is Knuth's and the product Dekker's. Each gives a rounded result and its exact error.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .arrays import Floats

_SPLITTER = 2.0**27 + 1


@dataclass(frozen=True, slots=True)
class Pair:
    """The unevaluated sum high + low."""

    high: Floats
    low: Floats | float = 0.0

    @staticmethod
    def sum_of(a: Floats, b: Floats | float) -> Pair:
        high = a + b
        b_part = high - a
        return Pair(high, (a - (high - b_part)) + (b - b_part))

    def __add__(self, other: Pair) -> Pair:
        exact = Pair.sum_of(self.high, other.high)
        return _normalised(exact.high, exact.low + (self.low + other.low))

    def __mul__(self, other: Pair) -> Pair:
        high = self.high * other.high
        (a1, a2), (b1, b2) = _halves(self.high), _halves(other.high)
        error = ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2
        return _normalised(high, error + (self.high * other.low + self.low * other.high))


def total(terms: Floats) -> Pair:
    """The sum along the first axis, pairing terms off and keeping every rounding error."""
    low = np.zeros(terms.shape[1:])
    while len(terms) > 1:
        half = len(terms) // 2
        exact = Pair.sum_of(terms[:half], terms[half : 2 * half])
        low += np.sum(exact.low, axis=0)
        terms = np.concatenate([exact.high, terms[-1:]]) if len(terms) % 2 else exact.high
    return Pair.sum_of(terms[0], low)


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * _SPLITTER
    top = spread - (spread - values)
    return top, values - top


def _normalised(high: Floats, low: Floats | float) -> Pair:
    rounded = high + low
    return Pair(rounded, low - (rounded - high))
