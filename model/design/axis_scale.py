"""An axis may be stretched by a logarithm or a power. Places on it are in the plot's own units."""

from typing import Any, NamedTuple

import numpy as np

from .terms import LOG, LOG10

BEYOND = 1e300
"""A value that has no place, as 0 has none on a log axis, lies this far off."""


class Scale(NamedTuple):
    """A power keeps the sign, so that every place has a value."""

    power: float = 1.0

    @property
    def is_plain(self) -> bool:
        return self.power == 1

    def apply(self, values: Any) -> Any:
        if self.is_plain:
            return values
        with np.errstate(all="ignore"):
            if self.power in (LOG, LOG10):
                places = (np.log if self.power == LOG else np.log10)(np.maximum(values, 0))
            else:
                places = np.copysign(np.abs(values) ** np.float64(self.power), values)
        return np.clip(places, -BEYOND, BEYOND)

    def undo(self, places: Any) -> Any:
        if self.is_plain:
            return places
        with np.errstate(all="ignore"):
            if self.power in (LOG, LOG10):
                values = np.exp(places) if self.power == LOG else np.power(10.0, places)
            else:
                values = np.copysign(np.abs(places) ** np.float64(1 / self.power), places)
        return np.clip(values, -BEYOND, BEYOND)

    def step_at(self, values: Any, step: float) -> float:
        """Return the least that a step along the axis changes any of these values."""
        if self.is_plain:
            return step
        changes = np.abs(self.undo(self.apply(values) + step) - values)
        return float(np.min(changes, where=changes > 0, initial=BEYOND))


PLAIN, LOGARITHMIC = Scale(), Scale(LOG10)
