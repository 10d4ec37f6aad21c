"""The solver goes from the cross-products of [X y] to the least-squares estimates, by Gram-Schmidt.

It works in doubles, and says so if they cannot be trusted with the answer. Given precise
cross-products, it keeps their 32 digits.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from enum import Enum, auto

import numpy as np

from ...base.arrays import Array, Floats, norm
from ...base.pairs import Pair
from ...design.centring import ARITHMETIC, Centring
from ..linear import ColumnSpace
from .orthogonal import Judge, Orthogonal, described, gram_schmidt, precisely

_PLAIN_ERROR = 2.0**-52
_PRECISE_ERROR = 1e-30
_NO_ERROR = 1e-300
"""These are relative errors of a cross-product. Only very long decimals round by less than the last."""
_REDUNDANT_WITHIN = 2e-15
"""Spreadsheets write 15 digits, so a column computed from others is off by about this much."""
_EXACT_WITHIN = 2.0**-52
_MOST_AMPLIFICATION = 1e3
_MOST_OVERALL_AMPLIFICATION = 2e4
"""Doubles may magnify their rounding this far, and still give 12 or 11 digits."""

_HARMLESS_TO_DROP = 100
"""Rounding an estimate to 0 may move the line by this many roundings of the inputs, and no more."""
_LOST_IN_NOISE = 1e-2
"""A term that explains less than this share of the SSE has no digits worth the slow path."""


class Demand(Enum):
    """A solution in plain doubles must be this good, or else it is turned down."""

    EACH_FIGURE = auto()
    """Every estimate must have its digits, however near zero it is, and so must the SSE."""
    OVERALL = auto()
    """The SSE must, and every estimate that stands out from the noise."""
    LINE_ONLY = auto()
    """Only the estimates that stand out from the noise must have their digits."""
    ANY = auto()
    """Anything will do, as the hand is still moving."""


@dataclass(frozen=True)
class Solution:
    """All of this is in scaled units."""

    space: ColumnSpace
    coefficients: Pair
    """These are of the centred columns."""
    estimates: Floats
    """These are of the user's columns."""
    effects: Floats
    """These are of the orthonormal columns, so their squares add up to the explained sum."""
    sse: float
    size: float
    """This is the length of the terms that make up the residuals. Against √sse, it tells how much cancels."""
    shrinking: float
    """This is the most that any column's sum of squares shrinks, y's included, when it is made orthogonal."""
    all_digits: Array | None = None
    """These are the coefficients as decimals, where the rows differ too much in size for a `Pair`."""


def solve_plainly(gram: Pair, centring: Centring, demand: Demand) -> Solution | None:
    """Solve the (p + 1, p + 1) cross-products in doubles. Return None if that falls short of the demand."""
    with np.errstate(all="ignore"):
        lengths = np.sqrt(gram.high.diagonal())
        is_new = _beyond_rounding(lengths, centring.rounding(lengths), _PLAIN_ERROR)
        solution = _solution(described(gram.high, centring, *gram_schmidt(gram.high, is_new)), lengths)
        return solution if demand is Demand.ANY or _trusted(solution, demand, lengths) else None


def solve_precisely(gram: Pair, centring: Centring) -> Solution:
    """Solve cross-products that have 32 digits. What cannot be told from 0 is made 0."""
    with localcontext(ARITHMETIC), np.errstate(all="ignore"):
        lengths = np.sqrt(gram.high.diagonal())
        rounding = centring.rounding(lengths)
        is_new = _beyond_rounding(lengths, rounding, _PRECISE_ERROR)
        solution = _solution(precisely(gram, centring, is_new), lengths)
        blur = _EXACT_WITHIN * norm(np.append(solution.coefficients.high, 1) * rounding)
        reach = np.minimum(norm(solution.space.raw_root), _HARMLESS_TO_DROP / lengths[:-1])
        estimates, effects = solution.estimates, solution.effects
        estimates[np.abs(estimates) <= _PRECISE_ERROR * _sensitivity(solution) + blur * reach] = 0
        effects[np.abs(effects) <= _PRECISE_ERROR * solution.size + blur] = 0
        return solution


def solve_exactly(gram: Array, evened: Array, centring: Centring) -> Solution:
    """Solve cross-products that are exact decimals, in the caller's context.

    `evened` has those of the same rows, brought to one size. It decides what is only rounding, as
    otherwise the rounding of one huge row would hide all that the others show.
    """
    with np.errstate(all="ignore"):
        lengths = np.sqrt(evened.diagonal())
        _, squares = gram_schmidt(evened, _beyond_rounding(lengths, centring.rounding(lengths), _NO_ERROR))
        mix, squares = gram_schmidt(gram, lambda j, _mix, _square: bool(squares[j]))
        solution = _solution(described(gram, centring, mix, squares), np.sqrt(gram.diagonal().astype(float)))
        return replace(solution, all_digits=-mix[:-1, -1])


def _beyond_rounding(lengths: Array, rounding: Array, error: float) -> Judge:
    number = Decimal if lengths.dtype == object else float

    def is_new(j: int, mix: Array, square: float) -> bool:
        tolerance = _EXACT_WITHIN if j == len(lengths) - 1 else _REDUNDANT_WITHIN
        weights = mix.astype(lengths.dtype, copy=False)
        arithmetic, inputs = weights * lengths, number(tolerance) * weights * rounding
        least = number(error) * (arithmetic @ arithmetic) + inputs @ inputs
        return bool(number(square) > least)

    return is_new


def _solution(orthogonal: Orthogonal, lengths: Floats) -> Solution:
    mix, raw_mix, response, squares, overlaps = orthogonal
    kept = squares[:-1] != 0
    places = np.flatnonzero(kept)
    norms = np.sqrt(squares[places])
    coefficients = Pair(0 - response.high[:-1], -np.asarray(response.low)[:-1])
    size = float(np.hypot(norm(coefficients.high * lengths[:-1]), lengths[-1]))
    return Solution(
        space=ColumnSpace(
            kept=kept,
            root=mix[:-1, places] / norms,
            raw_root=raw_mix[:-1, places] / norms,
            lengths=lengths[:-1],
            repeats=mix[:-1, np.flatnonzero(~kept)],
        ),
        coefficients=coefficients,
        estimates=0 - raw_mix[:-1, -1],
        effects=overlaps[places] / norms,
        sse=float(squares[-1]),
        size=size,
        shrinking=float(np.fmax.reduce(np.append(lengths[:-1], size) ** 2 / squares, initial=1)),
    )


def _sensitivity(solution: Solution) -> Floats:
    """Return how far each estimate moves for a relative error of 1 in the cross-products."""
    space = solution.space
    return solution.size * norm((space.raw_root @ space.root.T) * space.lengths)


def _trusted(solution: Solution, demand: Demand, lengths: Floats) -> bool:
    most = _MOST_AMPLIFICATION if demand is Demand.EACH_FIGURE else _MOST_OVERALL_AMPLIFICATION
    space, size, sizes = solution.space, solution.size, np.abs(solution.estimates)
    if ((space.lengths > 0) & ~space.kept).any():
        return False
    inverse = space.root @ space.root.T
    if not (norm(inverse * space.lengths) * space.lengths * size <= most * lengths[-1]).all():
        return False
    if demand is not Demand.LINE_ONLY and not size**2 < most * solution.sse:
        return False
    moved_back = np.abs(solution.estimates - solution.coefficients.high)  # That can cancel too.
    good = _sensitivity(solution) + moved_back <= most * sizes
    if demand is not Demand.EACH_FIGURE:
        noise = math.sqrt(_LOST_IN_NOISE * solution.sse) + 1e-12 * size
        good |= sizes <= noise * norm(space.raw_root)
    return bool(good.all())
