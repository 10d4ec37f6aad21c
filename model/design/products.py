"""These sum the cross-products of a block's columns, in plain or in doubled precision."""

import math
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from ..base.arrays import Array, Floats
from ..base.pairs import Pair, in_cache_sizes, power_of_two_above, total
from ..data.blocks import BLOCK_BITS

_SLICE_BITS = (52 - BLOCK_BITS) // 2
"""A block's sum of products of two such slices fits a double, so BLAS computes it exactly."""
_SLICES = 4
_FEW_COLUMNS = 4
"""Up to here separate dot products beat a matrix product."""


def plain_products(groups: Sequence[Floats]) -> Floats:
    """Each group is one column, shape (rows,), or several, shape (columns, rows)."""
    if len(groups) == 1 and len(groups[0]) <= _FEW_COLUMNS:
        groups = [*groups[0]]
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


def precise_products(columns: Pair) -> Pair:
    """Cut the (count, rows) columns into three short slices and a rest, and multiply them in one call."""
    count, length = columns.high.shape
    flat, places = np.empty((_SLICES * count, length)), list[int]()
    for part in in_cache_sizes((count, length)):
        some = columns[part]
        rest = some.high
        # Adding and taking away this number rounds to a multiple of a slice's unit.
        shift = 1.5 * 2.0**52 * power_of_two_above(np.maximum(rest.max(axis=1), -rest.min(axis=1)))[:, None]
        for k in range(_SLICES):
            pieces = flat[len(places) : len(places) + len(rest)]
            if k < _SLICES - 1:
                shift /= 2.0**_SLICE_BITS
                np.add(rest, shift, out=pieces)
                pieces -= shift
                rest = rest - pieces
            else:
                np.add(rest, some.low, out=pieces)
            # Whole numbers and indicators leave slices empty, which need no multiplying.
            filled = np.arange(len(pieces)) if pieces[:, -1].all() else np.flatnonzero(pieces.any(axis=1))
            if len(filled) < len(pieces):
                pieces[: len(filled)] = pieces[filled]
            places += (k * count + part.start + filled).tolist()
    products = np.zeros((_SLICES * count, _SLICES * count))
    used = flat[: len(places)]
    products[np.ix_(places, places)] = used @ used.T
    terms = products.reshape(_SLICES, count, _SLICES, count).transpose(0, 2, 1, 3)
    return total(terms.reshape(_SLICES**2, count, count))


def exact_products(columns: Pair) -> Array:
    """Cut the columns into as many slices as they need, and add up their products as decimals."""
    slices, owners, units = [np.zeros(columns.high.shape[1])], [0], [Decimal(0)]
    for j, parts in enumerate(zip(columns.high, np.asarray(columns.low), strict=True)):
        for rest in parts:
            while largest := np.abs(rest).max():
                exponent = math.frexp(largest)[1] - _SLICE_BITS
                slices.append(np.rint(np.ldexp(rest, -exponent)))
                owners.append(j)
                units.append(Decimal(2) ** exponent)
                rest = rest - np.ldexp(slices[-1], exponent)
    flat = np.array(slices)
    whole, products = flat @ flat.T, np.full((len(columns.high),) * 2, Decimal(0))
    for a, b in np.argwhere(whole).tolist():
        products[owners[a], owners[b]] += int(whole[a, b]) * units[a] * units[b]
    return products
