"""Every subset of a fit's terms can be fitted to a small triangle, in place of the rows."""

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ...base.arrays import Floats, Ints
from ...base.errors import InputError
from ...base.messages import tr
from ...design.selection import Criterion
from ...methods.least_squares.fit import LeastSquaresFit
from ...methods.linear import NEGLIGIBLE_ALIAS

Subset = frozenset[int]
"""These are places among the formula's terms."""
_TIE_BREAKER = 1e-7
"""Rows of this size make the triangle square, where some columns repeat others."""


class Candidates:
    """The columns have unit length, and the intercept is taken out of them."""

    def __init__(self, full: LeastSquaresFit, criterion: Criterion) -> None:
        formula, space, first = full.formula, full.space, int(full.formula.intercept)
        if not full.df_residual:
            raise InputError(tr("Selection needs more rows than coefficients; try the lasso."))
        if not first and len(formula.categories) > 1:
            raise InputError(tr("To select among several categories, fit an intercept."))
        self.full, self.all = full, frozenset(range(len(formula.terms)))
        self.columns = [
            np.flatnonzero((full.basis.columns_of([t]) & (space.lengths > 0))[first:]) for t in formula.terms
        ]
        counts = [*map(Counter, formula.terms)]
        self.above = [frozenset(j for j, other in enumerate(counts) if own < other) for own in counts]
        """These are the products and powers that contain each term, and cannot do without it."""
        self.below = [
            [j for j, above in enumerate(self.above) if term in above] for term in range(len(counts))
        ]
        self.aliases: Floats = np.linalg.qr((space.repeats * space.units[:, None])[first:]).Q
        self._triangle, self._effects = (space.triangle / space.units)[first:, first:], full.effects[first:]
        self.x = np.vstack([self._triangle, _TIE_BREAKER * self.aliases.T])
        self.y = np.append(self._effects, np.zeros(self.aliases.shape[1]))
        self._cost = math.log(full.n) if criterion == "bic" else 2
        self._rounding = (full.explained + full.sse) * (1e-12 if self.aliases.size else 1e-26) or 1

    def columns_of(self, subset: Iterable[int]) -> Ints:
        return np.concatenate([np.empty(0, np.intp), *(self.columns[term] for term in sorted(subset))])

    def size_of(self, subset: Subset) -> int:
        """Count the slopes that the data determines."""
        if not self.aliases.size:
            return sum(len(self.columns[term]) for term in subset)
        others = np.delete(self.aliases, columns := self.columns_of(subset), axis=0)
        untied = np.linalg.matrix_rank(others, tol=NEGLIGIBLE_ALIAS) if others.size else 0
        return len(columns) - len(self.aliases.T) + int(untied)

    def can_drop(self, term: int, subset: Subset) -> bool:
        return self.above[term].isdisjoint(subset)

    def can_add(self, term: int, subset: Subset) -> bool:
        return all(lower in subset for lower in self.below[term])

    def score(self, size: int, loss: float) -> float:
        """Return the criterion, but for a constant. `loss` is what the SSE gains over that of all terms."""
        return self.full.n * math.log(max(self.full.sse + loss, self._rounding)) + self._cost * size

    def loss_of(self, subset: Subset) -> float:
        misses = self._effects - self._triangle[:, self.columns_of(subset)] @ self._solved(subset)
        return float(misses @ misses) if subset != self.all else 0.0

    def _solved(self, subset: Subset) -> Floats:
        return np.asarray(
            np.linalg.lstsq(self._triangle[:, self.columns_of(subset)], self._effects, rcond=1e-13)[0]
        )

    def coefficients_of(self, subset: Subset) -> Floats:
        """Return those of all the centred columns, with 0 outside the subset."""
        space, first = self.full.space, int(self.full.formula.intercept)
        coefficients, places = np.zeros(len(space.kept)), self.columns_of(subset) + first
        coefficients[places] = self._solved(subset) / space.units[places]
        if first:
            coefficients[0] = (self.full.effects[0] - space.triangle[0] @ coefficients) / space.triangle[0, 0]
        return coefficients
