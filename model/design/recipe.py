"""A recipe builds the columns of [X y] from some rows, with few calls of numpy for each column."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..base.pairs import Pair, in_cache_sizes
from .rows import Frame
from .scaling import Scale
from .terms import Variable


class Factor(NamedTuple):
    variable: Variable
    level: float | None = None
    """For a category, the factor is 1 in the rows of this level and 0 elsewhere."""


class Recipe:
    """Each column starts as its last factor. A product is then multiplied by the column of the others."""

    def __init__(self, columns: Sequence[tuple[Factor, ...]], scales: Mapping[Variable, Scale]) -> None:
        """Each of `columns` is a product of factors. The response is the last."""
        *predictors, response = columns
        wanted = {*predictors}
        parts = {factors[:length] for factors in predictors for length in range(1, len(factors))} - wanted
        self._spare = len(parts)
        """This many rows in front hold parts of products that are not columns themselves."""
        rows = [*sorted(parts, key=repr), *predictors, response]
        place = {factors: i for i, factors in enumerate(rows)}
        self._products = [(place[f], place[f[:-1]]) for f in sorted(rows, key=len) if len(f) > 1]
        lasts = [factors[-1] if factors else None for factors in rows]
        self._variables = [last and last.variable for last in lasts]
        self._levels = [(i, last.level) for i, last in enumerate(lasts) if last and last.level is not None]
        own = [scales.get(last.variable, Scale()) if last else Scale() for last in lasts]
        self._shrinkings = np.array([[1 / scale.unit] for scale in own])
        self._centres = np.array([[scale.scaled_centre] for scale in own])
        self._is_scaled = any(scale.exponent for scale in own)

    def _uncentred(self, frame: Frame, end: int | None) -> Floats:
        ones = np.ones(len(frame))
        values = np.array(
            [frame[variable] if variable else ones for variable in self._variables[:end]], float
        )
        for row, level in self._levels:
            values[row] = values[row] == level
        if self._is_scaled:
            values *= self._shrinkings[:end]
        return values

    @np.errstate(all="ignore")
    def plain(self, frame: Frame, *, with_response: bool) -> Floats:
        end = None if with_response else -1
        values = self._uncentred(frame, end)
        values -= self._centres[:end]
        for row, others in self._products:
            values[row] *= values[others]
        return values[self._spare :]

    def precise(self, frame: Frame) -> Pair:
        high = self._uncentred(frame, None)
        low = np.zeros(high.shape)
        for rows in in_cache_sizes(high.shape):
            if self._centres[rows].any():
                centred = Pair.sum_of(high[rows], -self._centres[rows])
                high[rows], low[rows] = centred.high, centred.low
        for row, others in self._products:
            product = Pair(high[others], low[others]) * Pair(high[row], low[row])
            high[row], low[row] = product.high, product.low
        return Pair(high[self._spare :], low[self._spare :])
