"""The one solver: from the cross-products of [X y] to estimates and their covariance.

It makes the columns orthogonal in their given order, working on the cross-products alone. The same
lines run on doubles, or on 60-digit decimals when doubles cannot be trusted with the answer.
"""

import math
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from enum import Enum, auto

import numpy as np

from ..arrays import Array, Floats, Mask, norm
from .pairs import Pair

ARITHMETIC = Context(prec=60)

_PLAIN_ERROR = 2.0**-52
_PRECISE_ERROR = 1e-30
"""Relative errors of a cross-product."""
_REDUNDANT_WITHIN = 2e-15
"""Spreadsheets write 15 digits, so a column computed from others is off by about this much."""
_EXACT_WITHIN = 2.0**-52
_MOST_AMPLIFICATION = 1e3
_MOST_OVERALL_AMPLIFICATION = 2e4
"""How far doubles may magnify their rounding, and still give 12 or 11 digits."""

_HARMLESS_TO_DROP = 100
"""Rounding an estimate to 0 may move the line by this many roundings of the inputs, and no more."""
_LOST_IN_NOISE = 1e-2
"""A term that explains less than this share of the SSE has no digits worth the slow path."""

_as_decimals = np.frompyfunc(Decimal, 1, 1)


class Demand(Enum):
    """How good a solution in plain doubles must be, or else it is turned down."""

    EACH_FIGURE = auto()
    """Every estimate, however near zero, and the residual sum of squares."""
    OVERALL = auto()
    """Every estimate that stands out from the noise, and the residual sum of squares."""
    LINE_ONLY = auto()
    """Every estimate that stands out from the noise."""
    ANY = auto()
    """Good enough to draw while the hand moves."""


@dataclass(frozen=True)
class Centring:
    """How the solver's centred columns relate to the user's own."""

    shifts: tuple[tuple[int, int, Decimal], ...]
    """(i, j, m): centred column j holds m times the user's column i, besides the user's j."""
    roundings: tuple[tuple[int, int, float], ...]
    """(j, i, m): rounding the inputs moves column j by m times column i, times their precision."""


@dataclass(frozen=True)
class Solution:
    """In scaled units. `root @ root.T` is the inverse of XᵀX, and X @ root is orthonormal."""

    kept: Mask
    coefficients: Pair
    root: Floats
    """These two are for the centred columns, from which every prediction is made."""
    estimates: Floats
    raw_root: Floats
    """These two are for the user's columns."""
    effects: Floats
    """The response in the orthonormal columns: their squares add up to the explained sum."""
    sse: float
    size: float
    """The length of the terms that make up the residuals. Against √sse, it tells how much cancels."""


def solve(gram: Pair, centring: Centring, demand: Demand | None) -> Solution | None:
    """With no `demand`, `gram` is precise and there is always a solution."""
    with localcontext(ARITHMETIC), np.errstate(all="ignore"):
        precise = demand is None
        matrix = np.asarray(_as_decimals(gram.high) + _as_decimals(gram.low) if precise else gram.high)
        error = _PRECISE_ERROR if precise else _PLAIN_ERROR
        lengths = np.sqrt(gram.high.diagonal())
        rounding = np.zeros(len(lengths))
        for j, i, multiple in centring.roundings:
            rounding[j] += multiple * lengths[i]

        mix, squares = _orthogonalise(matrix, lengths, rounding, error)
        raw_mix = mix.copy()
        for i, j, shift in centring.shifts:
            raw_mix[i] += mix[j] * (shift if precise else float(shift))

        kept = np.flatnonzero(squares[:-1])
        norms = np.sqrt(squares[kept].astype(float))
        root = mix[:-1, kept].astype(float) / norms
        raw_root = raw_mix[:-1, kept].astype(float) / norms
        effects = (matrix[-1] @ mix[:, kept]).astype(float) / norms
        estimates = 0 - raw_mix[:-1, -1].astype(float)
        high = 0 - mix[:-1, -1].astype(float)
        low = (-mix[:-1, -1] - _as_decimals(high)).astype(float) if precise else 0 * high
        sse = float(squares[-1])

        size = float(np.hypot(norm(high * lengths[:-1]), lengths[-1]))
        sensitivity = size * norm((raw_root @ root.T) * lengths[:-1])
        if precise:
            # What cannot be told from 0, within the arithmetic and the inputs' rounding, is 0.
            blur = _EXACT_WITHIN * norm(np.append(high, 1) * rounding)
            reach = np.minimum(norm(raw_root), _HARMLESS_TO_DROP / lengths[:-1])
            estimates[np.abs(estimates) <= error * sensitivity + blur * reach] = 0
            effects[np.abs(effects) <= error * size + blur] = 0
        solution = Solution(squares[:-1] != 0, Pair(high, low), root, estimates, raw_root, effects, sse, size)
        if demand in (None, Demand.ANY):
            return solution
        sensitivity += np.abs(estimates - high)  # Moving the centre back can cancel too.
        return solution if _trusted(solution, demand, lengths, sensitivity) else None


def _orthogonalise(matrix: Array, lengths: Floats, rounding: Floats, error: float) -> tuple[Array, Array]:
    """Column j of the first result mixes columns 0..j into one orthogonal to those before it.

    The second is that column's sum of squares: 0 if only rounding sets it apart from the others.
    """
    count = len(matrix)
    mix = np.eye(count, dtype=int).astype(matrix.dtype)
    squares = np.zeros(count, int).astype(matrix.dtype)
    reciprocals = squares.copy()
    for j in range(count):
        overlaps = matrix[j, :j] @ mix[:j, :j]
        projection = overlaps * reciprocals[:j]
        mix[:j, j] = -(mix[:j, :j] @ projection)
        square = matrix[j, j] - overlaps @ projection
        weights = mix[:, j].astype(float)
        tolerance = _EXACT_WITHIN if j == count - 1 else _REDUNDANT_WITHIN
        arithmetic, inputs = weights * lengths, tolerance * weights * rounding
        if float(square) > error * (arithmetic @ arithmetic) + inputs @ inputs:
            squares[j], reciprocals[j] = square, 1 / square
    return mix, squares


def _trusted(solution: Solution, demand: Demand | None, lengths: Floats, sensitivity: Floats) -> bool:
    """`sensitivity` is how far each estimate moves for a relative error of 1 in the sums."""
    most = _MOST_AMPLIFICATION if demand is Demand.EACH_FIGURE else _MOST_OVERALL_AMPLIFICATION
    root, size, sizes = solution.root, solution.size, np.abs(solution.estimates)
    if ((lengths[:-1] > 0) & ~solution.kept).any():
        return False
    if not (norm((root @ root.T) * lengths[:-1]) * lengths[:-1] * size <= most * lengths[-1]).all():
        return False
    if demand is not Demand.LINE_ONLY and not size**2 < most * solution.sse:
        return False
    good = sensitivity <= most * sizes
    if demand is not Demand.EACH_FIGURE:
        noise = math.sqrt(_LOST_IN_NOISE * solution.sse) + 1e-12 * size
        good |= sizes <= noise * norm(solution.raw_root)
    return bool(good.all())
