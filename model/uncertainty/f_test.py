"""These are F tests between a model and a special case of it."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..base import distributions
from ..base.arrays import ratio
from ..base.formatting import p_clause, short
from ..methods.model import Model
from .kind import Uncertainty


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


def from_squares(small: Model, large: Model, errors: Uncertainty) -> FTest:
    """Test how much the sum of squares grows in the smaller of two nested models."""
    growth = small.sse * (small.unit / large.unit) ** 2 * large.weight_unit_of(small) - large.sse
    return FTest.of(
        ratio(max(growth, 0), errors.noise(large) ** 2), large.rank - small.rank, errors.df(large)
    )
