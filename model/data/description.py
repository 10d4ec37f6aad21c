"""These describe columns before any fit, by their distributions and their correlations."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..base import limits
from ..base.arrays import Floats, Ints
from ..base.progress import checkpoint
from .blocks import BLOCK
from .column import Column, Kind
from .table import Flag, Table

_MOST_BARS = 24


@dataclass(frozen=True)
class Distribution:
    n: int
    missing: int
    counts: Ints
    """These count equal bins from the lowest value to the highest, or the commonest levels of a text."""
    levels: int = 0
    commonest: tuple[str, ...] = ()
    five: tuple[float, ...] = ()
    """These are minimum, quartiles and maximum, as R's `quantile` gives them."""
    whiskers: tuple[float, ...] = ()
    outliers: tuple[float, ...] = ()
    """These are the values beyond the whiskers, one for each place that a plot could tell apart."""
    mean: float = math.nan
    sd: float = math.nan

    @staticmethod
    def of(table: Table, column: Column) -> Distribution:
        checkpoint()
        values = column.values.whole(table.size)
        values = values[table.live() & ~np.isnan(values)]
        n, missing = len(values), table.order.count - len(values)
        if column.kind is Kind.TEXT or not n:
            counts = np.bincount(values.astype(np.intp))
            levels = int(np.count_nonzero(counts))
            codes = np.argsort(-counts, kind="stable")[: min(levels, _MOST_BARS)]
            return Distribution(n, missing, counts[codes], levels, tuple(map(column.name_of, codes.tolist())))
        values.sort()
        places = np.linspace(0, n - 1, 5)
        below, above = values[np.floor(places).astype(int)], values[np.ceil(places).astype(int)]
        low, q1, _, q3, high = five = (below + (above - below) * (places % 1)).tolist()
        first = int(values.searchsorted(q1 - 1.5 * (q3 - q1)))
        last = int(values.searchsorted(q3 + 1.5 * (q3 - q1), "right"))
        bins = min(_MOST_BARS, math.ceil(math.log2(n)) + 1 + n // 100) if high > low else 1
        counts = np.diff([*values.searchsorted(np.linspace(low, high, bins + 1)[:-1]), n])
        far = np.concatenate([values[:first], values[last:]])
        distinct = np.diff(np.round((far - low) / (high - low or 1) * 200), prepend=-1) > 0
        whiskers = (float(values[first]), float(values[last - 1]))
        outliers = tuple(far[distinct].tolist())
        return Distribution(n, missing, counts, 0, (), tuple(five), whiskers, outliers, *_mean_and_sd(values))


def _mean_and_sd(ordered: Floats) -> tuple[float, float]:
    """Work from the median, in units of a power of two, so that nothing cancels or overflows."""
    centre = float(ordered[len(ordered) // 2])
    unit = 2.0 ** math.frexp(max(ordered[-1] - centre, centre - ordered[0]))[1]
    scaled = (ordered - centre) / unit
    return centre + unit * float(scaled.mean()), unit * float(scaled.std(ddof=1)) if len(
        scaled
    ) > 1 else math.nan


def levels_of(table: Table, column: Column) -> list[float]:
    """Its distinct values in order; the search stops once there are too many for a category."""
    found: set[float] = set()
    for start, part in column.values.stored():
        live = table.flags.read(start // BLOCK, len(part)) & Flag.DELETED == 0
        found.update(np.unique(part[live & ~np.isnan(part)])[: limits.LEVELS.most + 1].tolist())
        if len(found) > limits.LEVELS.most:
            break
    return column.in_order(found)


def correlations(table: Table, columns: Sequence[Column]) -> Floats:
    """Return Pearson's r of each pair, over the rows that have both."""
    count = len(columns)
    centres, units = np.zeros((count, 1)), np.ones((count, 1))
    live = table.live()
    for i, column in enumerate(columns):
        values = column.values.whole(table.size)
        if len(known := values[live & ~np.isnan(values)]):
            centres[i] = np.median(known[:: len(known) // 255 + 1])
            units[i] = max(known.max() - centres[i, 0], centres[i, 0] - known.min()) or 1
    n, sums, squares, products = np.zeros((4, count, count))
    for index in table.blocks:
        checkpoint()
        length = table.block_length(index)
        values = np.array([column.values.read(index, length) for column in columns])
        present = ~np.isnan(values) & live[index * BLOCK : index * BLOCK + length]
        values = (np.where(present, values, centres) - centres) / units
        ones = present.astype(float)
        n += ones @ ones.T
        sums += values @ ones.T
        squares += (values * values) @ ones.T
        products += values @ values.T
    with np.errstate(all="ignore"):
        spreads = squares - sums**2 / n
        spreads[spreads <= 1e-13 * squares] = np.nan
        return np.asarray(((products - sums * sums.T / n) / np.sqrt(spreads * spreads.T)).clip(-1, 1))
