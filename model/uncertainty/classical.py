"""Classical errors take every row's scatter to be the same, after its weight."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..base.messages import tr
from ..methods.model import Model
from ..methods.quantile.method import QuantileFit
from .covariance import Covariance
from .kind import Uncertainty


@dataclass(frozen=True)
class Classical(Uncertainty):
    passes_over_rows = False

    @property
    def title(self) -> str:
        return tr("Classical")

    def covariance(self, fit: Model) -> Covariance:
        return Covariance(fit.error_scale, fit.error_shape)

    def in_r(self, fit: Model, names: Mapping[int, str]) -> str:
        return (
            'summary(fit, se = "nid", covariance = TRUE)$cov' if isinstance(fit, QuantileFit) else "vcov(fit)"
        )
