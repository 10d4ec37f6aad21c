"""Known uncertainties, and the SDs of replicates, are drawn as bars with caps."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..design.rows import Rows
from ..methods.model import Model
from .geometry import Viewport
from .shapes import Colour, Ink, Segments, Shape

_CAP_PIXELS = 3.5
_MOST_CAPPED = 200


class Bars(NamedTuple):
    x: Floats
    y: Floats
    y_reach: Floats
    x_reach: Floats | None = None
    colour: Colour = Ink.GUIDE

    def shapes(self, viewport: Viewport) -> list[Shape]:
        x, y, up, across, colour = self
        caps = [-_CAP_PIXELS, _CAP_PIXELS] if len(x) <= _MOST_CAPPED else [0, 0]
        left, right = (viewport.x(viewport.column(x) + cap) for cap in caps)
        ends: list[tuple[Floats, ...]] = [
            (x, y - up, x, y + up),
            *((left, e, right, e) for e in (y - up, y + up)),
        ]
        if across is not None:
            top, bottom = (viewport.y(viewport.row(y) + cap) for cap in caps)
            ends += [(x - across, y, x + across, y), *((e, top, e, bottom) for e in (x - across, x + across))]
        return [Segments(a, b, c, d, colour, 1 if caps[0] else 0.4) for a, b, c, d in ends]

    @property
    def ends(self) -> tuple[Floats, Floats]:
        across = 0 if self.x_reach is None else self.x_reach
        return (
            np.concatenate([self.x, self.x, self.x - across, self.x + across]),
            np.concatenate([self.y - self.y_reach, self.y + self.y_reach, self.y, self.y]),
        )


def known_sds(fit: Model, rows: Rows) -> Floats:
    """Return the uncertainty of each residual, on the model's scale."""
    with np.errstate(all="ignore"):
        return np.asarray(1 / np.sqrt(np.asarray(fit.weights(rows)) * fit.basis.weight_scale.unit))
