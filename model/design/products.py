"""The cross-products of a block of the model's columns, in plain or in doubled precision."""

import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from ..base.arrays import Array, Floats
from ..base.pairs import Pair, total
from ..data.blocks import BLOCK_BITS

_SLICE_BITS = (52 - BLOCK_BITS) // 2
"""A block's sum of products of two such slices fits a double, so BLAS computes it exactly."""
_SLICES = 4
_FEW_COLUMNS = 4
"""Up to here separate dot products beat a matrix product."""


def plain_products(groups: Sequence[Floats]) -> Floats:
    """Each group is one column, shape (rows,), or several, shape (columns, rows)."""
    if len(groups) > _FEW_COLUMNS:
        groups = [np.vstack(groups)]
    places: list[int | slice] = []
    size = 0
    for group in groups:
        places.append(size if group.ndim == 1 else slice(size, size + len(group)))
        size += 1 if group.ndim == 1 else len(group)
    products = np.empty((size, size))
    for i, group in enumerate(groups):
        for place, other in zip(places, groups[: i + 1], strict=False):
            product = group @ other.T
            products[places[i], place] = product
            products[place, places[i]] = product.T
    return products


def precise_products(columns: Sequence[Pair]) -> Pair:
    """Cut each column into three short slices and a remainder, and multiply them in one call."""
    count = len(columns)
    flat = np.empty((_SLICES * count, len(columns[0].high)))
    places: list[int] = []
    for j, column in enumerate(columns):
        rest = column.high
        exponent = math.frexp(max(rest.max(), -rest.min()))[1]
        for k in range(_SLICES):
            piece = flat[len(places)]
            if k < _SLICES - 1:
                # Adding and taking away this number rounds to a multiple of the slice's unit.
                shift = math.ldexp(1.5, exponent + 52 - _SLICE_BITS * (k + 1))
                np.add(rest, shift, out=piece)
                piece -= shift
                rest = rest - piece
            else:
                np.add(rest, column.low, out=piece)
            # Whole numbers and indicators leave slices empty, which need no multiplying.
            if piece[-1] != 0 or piece.any():
                places.append(k * count + j)
    products = np.zeros((_SLICES * count, _SLICES * count))
    used = flat[: len(places)]
    products[np.ix_(places, places)] = used @ used.T
    terms = products.reshape(_SLICES, count, _SLICES, count).transpose(0, 2, 1, 3)
    return total(terms.reshape(_SLICES**2, count, count))


def exact_products(columns: Sequence[Pair]) -> Array:
    """Cut the columns into as many slices as they need, and add up their products as decimals."""
    slices, owners, units = [np.zeros(len(columns[0].high))], [0], [Decimal(0)]
    for j, column in enumerate(columns):
        for rest in (column.high, np.broadcast_to(column.low, column.high.shape)):
            while largest := np.abs(rest).max():
                exponent = math.frexp(largest)[1] - _SLICE_BITS
                slices.append(np.rint(np.ldexp(rest, -exponent)))
                owners.append(j)
                units.append(Decimal(2) ** exponent)
                rest = rest - np.ldexp(slices[-1], exponent)
    flat = np.array(slices)
    whole, products = flat @ flat.T, np.full((len(columns),) * 2, Decimal(0))
    for a, b in np.argwhere(whole).tolist():
        products[owners[a], owners[b]] += int(whole[a, b]) * units[a] * units[b]
    return products
