"""Known uncertainties, and the SDs of replicates, are drawn as bars with caps."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats
from ..design.rows import Rows
from ..methods.model import Model
from .geometry import Extent, Viewport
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
        wide, tall = (_CAP_PIXELS * pixel * (len(x) <= _MOST_CAPPED) for pixel in viewport.pixel)
        ends: list[tuple[Floats, ...]] = [
            (x, y - up, x, y + up),
            *((x - wide, end, x + wide, end) for end in (y - up, y + up)),
        ]
        if across is not None:
            ends += [
                (x - across, y, x + across, y),
                *((end, y - tall, end, y + tall) for end in (x - across, x + across)),
            ]
        return [Segments(a, b, c, d, colour, 1 if wide else 0.4) for a, b, c, d in ends]

    def around(self, bounds: Extent | None) -> Extent | None:
        """Widen an extent to hold the bars."""
        across = 0 if self.x_reach is None else self.x_reach
        ends = np.array([self.x - across, self.x + across, self.y - self.y_reach, self.y + self.y_reach])
        if bounds is None or not (ends := ends[:, np.isfinite(ends).all(axis=0)]).size:
            return bounds
        return bounds.union(Extent(ends[0].min(), ends[1].max(), ends[2].min(), ends[3].max()))


def known_sds(fit: Model, rows: Rows) -> Floats:
    """Return the uncertainty of each residual, on the model's scale."""
    with np.errstate(all="ignore"):
        return np.asarray(1 / np.sqrt(np.asarray(fit.weights(rows)) * fit.basis.weight_scale.unit))
