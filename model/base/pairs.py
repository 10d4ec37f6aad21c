"""This is double-double arithmetic on arrays: about 32 digits, the same on every platform.

The sum is Knuth's and the product Dekker's. Each gives a rounded result and its exact error.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from .arrays import Array, Floats

_CACHED_VALUES = 1 << 14
_SPLITTER = 2.0**27 + 1
_as_decimals = np.frompyfunc(Decimal, 1, 1)


@dataclass(frozen=True, slots=True)
class Pair:
    """This is the unevaluated sum high + low."""

    high: Floats
    low: Floats | float = 0.0

    @staticmethod
    def sum_of(a: Floats, b: Floats | float) -> Pair:
        high = a + b
        b_part = high - a
        return Pair(high, (a - (high - b_part)) + (b - b_part))

    @staticmethod
    def of_decimals(values: Array) -> Pair:
        high = values.astype(float)
        return Pair(high, (values - _as_decimals(high)).astype(float))

    def as_decimals(self) -> Array:
        """Return an array of decimals, rounded to the precision of the present context."""
        return np.asarray(_as_decimals(self.high) + _as_decimals(self.low))

    def __getitem__(self, index: Any) -> Pair:
        return Pair(self.high[index], self.low[index] if isinstance(self.low, np.ndarray) else self.low)

    @property
    def transposed(self) -> Pair:
        return Pair(self.high.T, np.transpose(self.low))

    def scaled(self, powers_of_two: Floats | float) -> Pair:
        return Pair(self.high * powers_of_two, self.low * powers_of_two)

    def summed(self) -> Pair:
        """Add along the first axis."""
        return self[0] if len(self.high) == 1 else total(self.high) + Pair(np.sum(self.low, axis=0))

    def __add__(self, other: Pair) -> Pair:
        exact = Pair.sum_of(self.high, other.high)
        return _normalised(exact.high, exact.low + (self.low + other.low))

    def __mul__(self, other: Pair) -> Pair:
        high = self.high * other.high
        (a1, a2), (b1, b2) = _halves(self.high), _halves(other.high)
        error = ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2
        return _normalised(high, error + (self.high * other.low + self.low * other.high))

    def __matmul__(self, other: Pair) -> Pair:
        """Multiply matrices by Ozaki's scheme, in which BLAS sums products of short slices exactly."""
        balance = power_of_two_above(np.abs(self.high).max(axis=0, initial=0))
        bits = (52 - len(balance).bit_length()) // 2
        lefts = _slices(self.scaled(1 / balance), 1, bits)
        rights = _slices(other.scaled(balance[:, None]), 0, bits)
        terms = []
        for count, left in zip(range(len(lefts) - 1, -1, -1), lefts, strict=True):
            # What the later slices add is so small that it may be rounded.
            terms += [left @ right for right in (*rights[:count], np.sum(rights[count:], axis=0))]
        return total(np.array(terms))


def in_cache_sizes(shape: tuple[int, ...]) -> Iterator[slice]:
    """Cut the first axis of a matrix into parts whose many temporary arrays stay in the cache."""
    step = max(_CACHED_VALUES // max(shape[1], 1), 1)
    return (slice(start, start + step) for start in range(0, shape[0], step))


def power_of_two_above(sizes: Floats) -> Floats:
    return np.asarray(np.ldexp(1.0, np.frexp(sizes)[1]))


def _slices(matrix: Pair, axis: int, bits: int) -> list[Floats]:
    """Cut a matrix into three slices of `bits` bits, counted from the largest along `axis`, and a rest."""
    rest, slices = matrix, []
    shift = 1.5 * 2.0**52 * power_of_two_above(np.abs(matrix.high).max(axis, keepdims=True, initial=0))
    for _ in range(3):
        shift = shift / 2.0**bits
        slices.append((rest.high + shift) - shift)
        rest = Pair.sum_of(rest.high - slices[-1], rest.low)
    return [*slices, rest.high]


def total(terms: Floats) -> Pair:
    """Return the sum along the first axis, pairing terms off and keeping every rounding error."""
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
