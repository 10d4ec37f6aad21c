"""An uncertainty is a way to estimate the covariance of a model's effects."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from ..methods.model import Method, Model
from .covariance import Covariance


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
