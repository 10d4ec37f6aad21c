"""While a diagnostic's points go by, this keeps enough of them for a smoother, and the most extreme ones."""

import numpy as np

from ..analyses.smoothing import lowess
from ..base.arrays import Floats, Ints
from ..data.column import Kind
from ..data.table import Table
from .geometry import evenly_spread
from .shapes import Ink, Label, Line, Shape

_NAMED = 3
_FEWEST_SMOOTHED, _MOST_SMOOTHED = 10, 2000
_PLACES = 40


class Digest:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._samples: list[Floats] = [np.empty((2, 0))]
        self._extremes: list[tuple[float, int, float, float]] = []

    def add(self, slots: Ints, x: Floats, y: Floats, sizes: Floats) -> None:
        """Rows whose size is NaN are not in the fit."""
        sizes = np.where(np.isfinite(x + y + sizes), sizes, -1)
        # Even steps could fall in with a period of the rows.
        wanted = len(slots) * _MOST_SMOOTHED // self._table.size + 1
        picks = (evenly_spread(np.arange(wanted)) * len(slots)).astype(np.intp)
        picks = np.flatnonzero(sizes >= 0) if wanted >= len(slots) else picks[sizes[picks] >= 0]
        self._samples.append(np.array([x[picks], y[picks]]))
        for _ in range(min(_NAMED, len(slots))):
            if sizes[i := sizes.argmax()] > 0:
                self._extremes.append((sizes[i], int(slots[i]), x[i], y[i]))
            sizes[i] = -1

    def smoother(self) -> list[Shape]:
        x, y = np.hstack(self._samples)
        if len(x) < _FEWEST_SMOOTHED or not np.ptp(x) > 1e-12 * np.abs(x).max():
            return []
        places = np.unique(np.quantile(x, np.linspace(0, 1, _PLACES), method="nearest"))
        return [Line(places, lowess(x, y, places), Ink.OWN, 1.8)]

    def names(self) -> list[Shape]:
        """A row goes by its number, unless some column of text gives each its own name."""
        table = self._table
        named = (c for c in table.columns if c.kind is Kind.TEXT and len(c.labels) >= 0.9 * table.size)
        names = next(named, None)
        return [
            Label(
                x,
                y,
                (names and names.text(slot)) or str(table.order.number_of(slot)),
                room=110,
                plated=True,
                moves=True,
            )
            for _, slot, x, y in sorted(self._extremes, key=lambda one: -one[0])[:_NAMED]
        ]
