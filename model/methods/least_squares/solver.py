"""The one solver: from the cross-products of [X y] to estimates and their covariance.

It makes the columns orthogonal in their given order, working on the cross-products alone. The same
lines run on doubles, or on 60-digit decimals when doubles cannot be trusted with the answer.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Context, Decimal, localcontext
from enum import Enum, auto

import numpy as np

from ...base.arrays import Array, Floats, Mask, norm
from ...base.pairs import Pair
from ...base.progress import checkpoint

ARITHMETIC = Context(prec=60)

_PLAIN_ERROR = 2.0**-52
_PRECISE_ERROR = 1e-30
_NO_ERROR = 1e-300
"""Relative errors of a cross-product. The last is below all rounding but that of very long decimals."""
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

as_decimals = np.frompyfunc(Decimal, 1, 1)
_Judge = Callable[[int, Array, float], bool]
"""Tells from a column's number, its mix and its sum of squares whether it holds anything new."""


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
    lengths: Floats
    aliases: Floats
    """Of the centred columns: their lengths, and for each one left out the mix of them that is 0."""
    cancellation: float
    """The most that any column, the response included, shrinks when it is made orthogonal, squared."""
    all_digits: Array | None = None
    """The coefficients as decimals, where the rows differ too much in size for `coefficients`."""


def solve(gram: Pair, centring: Centring, demand: Demand | None) -> Solution | None:
    """Solve from the (p + 1, p + 1) cross-products. With no `demand` they are precise, and it never fails."""
    with localcontext(ARITHMETIC), np.errstate(all="ignore"):
        precise = demand is None
        matrix = np.asarray(as_decimals(gram.high) + as_decimals(gram.low) if precise else gram.high)
        error = _PRECISE_ERROR if precise else _PLAIN_ERROR
        lengths = np.sqrt(gram.high.diagonal())
        rounding = _rounding(centring, lengths, float)
        solution = _solution(
            matrix, centring, *_orthogonalise(matrix, _beyond_rounding(lengths, rounding, error))
        )
        high, estimates = solution.coefficients.high, solution.estimates
        sensitivity = solution.size * norm((solution.raw_root @ solution.root.T) * lengths[:-1])
        if precise:
            # What cannot be told from 0, within the arithmetic and the inputs' rounding, is 0.
            blur = _EXACT_WITHIN * norm(np.append(high, 1) * rounding)
            reach = np.minimum(norm(solution.raw_root), _HARMLESS_TO_DROP / lengths[:-1])
            estimates[np.abs(estimates) <= error * sensitivity + blur * reach] = 0
            solution.effects[np.abs(solution.effects) <= error * solution.size + blur] = 0
        if demand in (None, Demand.ANY):
            return solution
        sensitivity += np.abs(estimates - high)  # Moving the centre back can cancel too.
        return solution if _trusted(solution, demand, lengths, sensitivity) else None


def solve_exactly(gram: Array, evened: Array, centring: Centring) -> Solution:
    """Solve from cross-products that are exact decimals, in the caller's context.

    `evened` has those of the same rows, brought to one size. It decides what is only rounding, as
    otherwise the rounding of one huge row would hide all that the others show.
    """
    with np.errstate(all="ignore"):
        lengths = np.sqrt(evened.diagonal())
        _, squares = _orthogonalise(
            evened, _beyond_rounding(lengths, _rounding(centring, lengths, Decimal), _NO_ERROR)
        )
        mix, squares = _orthogonalise(gram, lambda j, _mix, _square: bool(squares[j]))
        return replace(_solution(gram, centring, mix, squares), all_digits=-mix[:-1, -1])


def _rounding(centring: Centring, lengths: Array, number: type[float] | type[Decimal]) -> Array:
    """Return how far the rounding of the inputs moves each column, in units of their precision."""
    rounding = 0 * lengths
    for j, i, multiple in centring.roundings:
        rounding[j] += number(multiple) * lengths[i]
    return rounding


def _beyond_rounding(lengths: Array, rounding: Array, error: float) -> _Judge:
    number = Decimal if lengths.dtype == object else float

    def is_new(j: int, mix: Array, square: float) -> bool:
        tolerance = _EXACT_WITHIN if j == len(lengths) - 1 else _REDUNDANT_WITHIN
        weights = mix.astype(lengths.dtype, copy=False)
        arithmetic, inputs = weights * lengths, number(tolerance) * weights * rounding
        least = number(error) * (arithmetic @ arithmetic) + inputs @ inputs
        return bool(number(square) > least)

    return is_new


def _orthogonalise(matrix: Array, is_new: _Judge) -> tuple[Array, Array]:
    """Run Gram-Schmidt on the cross-products, in doubles or in decimals.

    Column j of the first result mixes columns 0..j into one that is orthogonal to those before it.
    The second has that column's sum of squares, or 0 if it is judged to hold nothing new.
    """
    count = len(matrix)
    mix = np.eye(count, dtype=int).astype(matrix.dtype)
    squares = np.zeros(count, int).astype(matrix.dtype)
    reciprocals = squares.copy()
    for j in range(count):
        checkpoint()
        overlaps = matrix[j, :j] @ mix[:j, :j]
        projection = overlaps * reciprocals[:j]
        mix[:j, j] = -(mix[:j, :j] @ projection)
        square = matrix[j, j] - overlaps @ projection
        if is_new(j, mix[:, j], square):
            squares[j], reciprocals[j] = square, 1 / square
    return mix, squares


def _solution(matrix: Array, centring: Centring, mix: Array, squares: Array) -> Solution:
    in_decimals = matrix.dtype == object
    raw_mix = mix.copy()
    for i, j, shift in centring.shifts:
        raw_mix[i] += mix[j] * (shift if in_decimals else float(shift))
    kept = squares[:-1] != 0
    places = np.flatnonzero(kept)
    norms, lengths = np.sqrt(squares[places].astype(float)), np.sqrt(matrix.diagonal().astype(float))
    high = 0 - mix[:-1, -1].astype(float)
    sse, size = float(squares[-1]), float(np.hypot(norm(high * lengths[:-1]), lengths[-1]))
    shrinking = np.append(lengths[:-1], size) ** 2 / squares.astype(float)
    return Solution(
        kept=kept,
        coefficients=Pair(
            high, (-mix[:-1, -1] - as_decimals(high)).astype(float) if in_decimals else 0 * high
        ),
        root=mix[:-1, places].astype(float) / norms,
        estimates=0 - raw_mix[:-1, -1].astype(float),
        raw_root=raw_mix[:-1, places].astype(float) / norms,
        effects=(matrix[-1] @ mix[:, places]).astype(float) / norms,
        sse=sse,
        size=size,
        lengths=lengths[:-1],
        aliases=mix[:-1, np.flatnonzero(~kept)].astype(float),
        cancellation=float(np.fmax.reduce(shrinking, initial=1)),
    )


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
