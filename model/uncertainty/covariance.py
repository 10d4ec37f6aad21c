"""An uncertainty is a way to estimate the covariance of a model's effects.

Effects are estimates in orthonormal coordinates, in which their covariance loses no digits.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ..base import distributions
from ..base.arrays import Floats, ratio
from ..base.formatting import p_clause, short
from ..base.lazy import lazy
from ..methods.model import Method, Model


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


class FTest(NamedTuple):
    f: float
    df: int
    df_residual: float
    p: float

    @staticmethod
    def of(gain: float, df: int, df_residual: float) -> FTest:
        """The gain is Wald's statistic, or a fall in the sum of squares over the variance."""
        return FTest(f := ratio(gain, df), df, df_residual, distributions.upper_f(f, df, df_residual))

    @property
    def text(self) -> str:
        if self.df_residual == math.inf:
            return f"Δχ²({self.df}) = {short(self.f * self.df)}, {p_clause(self.p)}"
        return f"F({self.df}, {self.df_residual:,}) = {short(self.f)}, {p_clause(self.p)}"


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
        return issubclass(method.makes, self.needs) and (method.makes.has_errors or not self.label)

    @property
    def clusters(self) -> int | None:
        """Rows with the same value in this column may depend on one another."""
        return None

    def with_seed(self, seed: int) -> Uncertainty:
        return self

    def work(self, fit: Model) -> float:
        """Count the values that `covariance` passes over, beyond one pass over the rows."""
        return 0

    def record(self, fit: Model) -> dict[str, object]:
        """Return its keys in JSON."""
        return {}

    def df(self, fit: Model) -> float:
        """Return the degrees of freedom of tests and intervals, which are infinite for normal ones."""
        return fit.df_residual

    def noise(self, fit: Model) -> float:
        """Return the scaled standard deviation of a new reading of weight 1."""
        return fit.reading_noise

    @abstractmethod
    def covariance(self, fit: Model) -> Covariance: ...

    @abstractmethod
    def in_r(self, fit: Model, names: Mapping[int, str]) -> str:
        """Return the R expression for the covariance of the estimates, given R's names of the columns."""
