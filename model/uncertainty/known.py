"""Where each reading's uncertainty is known, the errors follow from those alone, and not from the scatter."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ..base.messages import tr
from ..methods.model import Model
from .covariance import Covariance
from .kind import Uncertainty


@dataclass(frozen=True)
class Known(Uncertainty):
    passes_over_rows = False

    @property
    def title(self) -> str:
        return tr("From the uncertainties")

    def df(self, fit: Model) -> float:
        return math.inf

    def noise(self, fit: Model) -> float:
        return 1 / (fit.unit * math.sqrt(fit.basis.weight_scale.unit))

    def covariance(self, fit: Model) -> Covariance:
        return Covariance(self.noise(fit), fit.error_shape)

    def in_r(self, fit: Model, names: Mapping[int, str]) -> str:
        return "summary(fit)$cov.unscaled"
