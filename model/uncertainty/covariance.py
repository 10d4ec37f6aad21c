"""An uncertainty is a way to estimate the covariance of a model's effects.

Effects are estimates in orthonormal coordinates, in which their covariance loses no digits.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..base.arrays import Floats, ratio
from ..base.lazy import lazy
from ..methods.model import Method, Model


@dataclass(frozen=True, eq=False)
class Covariance:
    """It is scale² times the matrix, which is the identity if there is none."""

    scale: float
    matrix: Floats | None = None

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

    def wald(self, effects: Floats, first: int) -> float:
        """Return Wald's statistic against all effects from `first` on being 0."""
        tested = effects[first:]
        if self.matrix is None:
            return ratio(float(tested @ tested), self.scale * self.scale)
        variances, directions = np.linalg.eigh(self.matrix[first:, first:])
        if variances[0] <= 1e-14 * variances[-1]:
            return math.nan
        return ratio(float(np.sum((tested @ directions) ** 2 / variances)), self.scale * self.scale)


UNKNOWN = Covariance(math.nan)


@dataclass(frozen=True)
class Uncertainty(ABC):
    """A subclass has its settings as fields, and is listed in `catalogue.py`."""

    needs: ClassVar[type[Model]] = Model  # type: ignore[type-abstract]
    passes_over_rows: ClassVar[bool] = True

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    def label(self) -> str:
        """This goes beside each figure that it changes, as in SE (HC3)."""
        return ""

    def suits(self, method: Method) -> bool:
        return issubclass(method.makes, self.needs)

    def df(self, fit: Model) -> float:
        """Return the degrees of freedom of tests and intervals, which are infinite for normal ones."""
        return fit.df_residual

    def noise(self, fit: Model) -> float:
        """Return the scaled standard deviation of a new reading of weight 1."""
        return fit.noise

    @abstractmethod
    def covariance(self, fit: Model) -> Covariance: ...

    @abstractmethod
    def in_r(self) -> str:
        """Return the R expression for the covariance of the estimates of `fit`."""
