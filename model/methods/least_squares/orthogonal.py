"""Gram-Schmidt is run on cross-products alone, so its cost does not depend on the number of rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...base.arrays import Array, Floats
from ...base.pairs import Pair, power_of_two_above
from ...base.progress import checkpoint
from ...design.centring import Centring

Judge = Callable[[int, Array, float], bool]
"""This tells from a column's number, its mix and its sum of squares whether it holds anything new."""
_PANEL = 20
"""So many columns are quicker in decimals than the calls that double-double arithmetic takes."""


class Orthogonal(NamedTuple):
    """These describe the p + 1 columns of [X y], each made orthogonal to those before it."""

    mix: Floats
    """Column j of this mixes the centred columns 0 to j into the orthogonal one."""
    raw_mix: Floats
    """This makes the same of the user's own columns."""
    response: Pair
    """This is the last column of `mix`, with twice the digits."""
    squares: Floats
    """These are the orthogonal columns' sums of squares, or 0 where one holds nothing new."""
    overlaps: Floats
    """These are their products with y."""


def gram_schmidt(matrix: Array, is_new: Judge) -> tuple[Array, Array]:
    """Return the mix and the squares, in doubles or in decimals as the cross-products are."""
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


def described(matrix: Array, centring: Centring, mix: Array, squares: Array) -> Orthogonal:
    """Round what `gram_schmidt` gave, once all that can cancel has been worked out."""
    response = Pair.of_decimals(mix[:, -1]) if mix.dtype == object else Pair(mix[:, -1], np.zeros(len(mix)))
    mix, raw_mix, squares, overlaps = (
        part.astype(float, copy=False) for part in (mix, centring.undo(mix), squares, matrix[-1] @ mix)
    )
    return Orthogonal(mix, raw_mix, response, squares, overlaps)


def precisely(gram: Pair, centring: Centring, is_new: Judge) -> Orthogonal:
    """Keep all the digits of precise cross-products. The caller sets the decimals' context."""
    if len(gram.high) <= 2 * _PANEL:
        matrix = gram.as_decimals()
        return described(matrix, centring, *gram_schmidt(matrix, is_new))
    units = 1 / power_of_two_above(np.sqrt(gram.high.diagonal()))
    even = gram.scaled(units).scaled(units[:, None])
    mix, squares = _in_panels(
        even, lambda j, mix, square: is_new(j, mix * units / units[j], float(square) / units[j] ** 2)
    )
    overlaps = (even[-1:] @ mix).high[0] / units / units[-1]
    mix = mix.scaled(units[:, None]).scaled(1 / units)
    return Orthogonal(mix.high, _uncentred(mix, centring), mix[:, -1], squares / units**2, overlaps)


def _in_panels(gram: Pair, is_new: Judge) -> tuple[Pair, Floats]:
    """Take the earlier columns out of a panel in double-double, and finish it in decimals."""
    count = len(gram.high)
    high, low, reciprocals = np.zeros((count, count)), np.zeros((count, count)), np.zeros((2, count))
    squares = np.zeros(count)
    for start in range(0, count, _PANEL):
        before, panel = slice(start), slice(start, stop := min(start + _PANEL, count))
        earlier = Pair(high[before, before], low[before, before])
        overlaps = gram[panel, before] @ earlier
        projection = (overlaps * Pair(*-reciprocals[:, before])).transposed
        above, rest = earlier @ projection, gram[panel, panel] + overlaps @ projection

        def is_new_here(j: int, mix: Array, square: float, above: Floats = above.high) -> bool:
            own = mix.astype(float)
            whole = np.concatenate([above @ own, own, np.zeros(count - len(above) - len(own))])
            return is_new(len(above) + j, whole, square)

        mix, found = gram_schmidt(rest.as_decimals(), is_new_here)
        own = Pair.of_decimals(mix)
        for rows, part in ((before, above @ own), (panel, own)):
            high[rows, panel], low[rows, panel] = part.high, part.low
        inverses = Pair.of_decimals(np.array([1 / square if square else 0 for square in found], object))
        squares[start:stop], reciprocals[:, panel] = found, (inverses.high, inverses.low)
    return Pair(high, low), squares


def _uncentred(mix: Pair, centring: Centring) -> Floats:
    """Do as `Centring.undo` does, in double-double."""
    rows = {i: mix[i] for i, _, _ in centring.shifts}
    shifts = Pair.of_decimals(np.array([shift for _, _, shift in centring.shifts], object))
    for place, (i, j, _) in enumerate(centring.shifts):
        rows[i] += mix[j] * shifts[place]
    raw = mix.high.copy()
    for i, row in rows.items():
        raw[i] = row.high
    return raw
