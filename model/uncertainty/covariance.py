"""This is the covariance of a model's effects.

Effects are estimates in orthonormal coordinates, in which their covariance loses no digits.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats, ratio
from ..base.lazy import lazy


@dataclass(frozen=True, eq=False)
class Covariance:
    """It is scale² times the matrix, which is the identity if there is none."""

    scale: float
    matrix: Floats | None = None
    df: int | None = None
    """Tests have these degrees of freedom, if they are not the usual ones."""
    draws: Floats | None = None
    """These are the effects of each resample, less the fit's own, of shape (rank, resamples)."""
    note: str = ""
    """This says what it rests on, or why it is not known."""

    @lazy
    def _root(self) -> Floats | None:
        if self.matrix is None:
            return None
        variances, directions = np.linalg.eigh(self.matrix)
        return np.asarray((directions * np.sqrt(variances.clip(0))).T)

    def errors_of(self, combinations: Floats) -> Floats:
        """Return the standard errors of combinations of the effects, which have shape (rank, count)."""
        with np.errstate(all="ignore"):
            columns = combinations if self._root is None else self._root @ combinations
            squares = np.einsum("ij,ij->j", columns, columns)
            lengths = np.hypot.reduce(np.abs(columns)) if np.isinf(squares).any() else np.sqrt(squares)
            return np.asarray(lengths * self.scale)

    def of(self, combinations: Floats) -> Floats:
        """Return the covariance of combinations of the effects."""
        columns = self.scale * (combinations if self._root is None else self._root @ combinations)
        return columns.T @ columns

    def wald(self, effects: Floats, first: int) -> float:
        """Return Wald's statistic against all effects from `first` on being 0."""
        tested = effects[first:]
        if self.matrix is None:
            return ratio(float(tested @ tested), self.scale * self.scale)
        return ratio(wald(tested, self.matrix[first:, first:]), self.scale * self.scale)


def wald(values: Floats, covariance: Floats) -> float:
    """Return the squared distance of the values from 0, or NaN if their covariance is singular."""
    if not np.isfinite(covariance).all():
        return math.nan
    variances, directions = np.linalg.eigh(covariance)
    if variances[0] <= 1e-14 * variances[-1]:
        return math.nan
    return float(np.sum((values @ directions) ** 2 / variances))


UNKNOWN = Covariance(math.nan)
